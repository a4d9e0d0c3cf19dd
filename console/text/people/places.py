"""What the search is given: versions, stores and sessions, and a workspace that finds them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

import re2

# A text may match if its search form holds every one of these.
Keys = tuple[str, ...]

# So many texts are enough to tell whether a lead stands in other people's places.
SAMPLE = 200


@dataclass(frozen=True, repr=False, slots=True)
class Version:
    """An unredacted version. `is_head` is true only while its memory exists."""

    id: str
    store_id: str
    memory_id: str
    path: str
    content: str
    at: datetime | None = None
    is_head: bool = False


@dataclass(frozen=True, repr=False, slots=True)
class Store:
    id: str
    name: str
    description: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)

    @property
    def texts(self) -> list[tuple[str, str]]:
        """Each of its texts, after its label."""
        return [("store name", self.name), ("description", self.description), *self.metadata.items()]


@dataclass(frozen=True, repr=False, slots=True)
class Session:
    id: str
    title: str
    metadata: Mapping[str, str] = field(default_factory=dict)
    store_ids: Collection[str] = ()

    @property
    def texts(self) -> list[tuple[str, str]]:
        """Each of its texts, after its label."""
        return [("title", self.title), *self.metadata.items()]


class Sieve:
    """Tells from a search form whether any request wants the text, in one pass however many there are."""

    def __init__(self, wanted: Iterable[Keys], sampled: Iterable[Keys] = ()) -> None:
        """Of the `sampled` keys, only the first texts are wanted."""
        self._unlimited = set(wanted)
        self._all = self._unlimited | set(sampled)
        self._counts: Counter[Keys] = Counter()
        self._words = sorted({word for keys in self._all for word in keys})
        self._by_word: dict[str, list[Keys]] = {word: [] for word in self._words}
        for keys in self._all:
            self._by_word[max(keys, key=len)].append(keys)
        options = re2.Options()
        options.max_mem = 256 << 20
        options.log_errors = False
        self._finder = re2.Set.SearchSet(options)
        for word in self._words:
            self._finder.Add(re2.escape(word.encode()))
        # RE2 reports a failed search as "no match". This always matches, which tells the two apart.
        self._finder.Add(b"^")
        self._finder.Compile()

    @property
    def keys(self) -> list[list[str]]:
        """What is still wanted."""
        return [list(keys) for keys in sorted(self._all) if not self.is_cut_short(keys)]

    def is_cut_short(self, keys: Keys) -> bool:
        return keys not in self._unlimited and self._counts[keys] >= SAMPLE

    def held_by(self, form: str) -> list[Keys]:
        matched = self._finder.Match(form.encode("utf-8", "replace"))
        if matched and len(matched) == 1:
            return []
        found = {self._words[index] for index in matched or () if index < len(self._words)}
        if not matched:
            found = {word for word in self._words if word in form}
        return [keys for word in found for keys in self._by_word[word] if found.issuperset(keys)]

    def wants(self, form: str) -> bool:
        wanted = [keys for keys in self.held_by(form) if not self.is_cut_short(keys)]
        if wanted:
            self._counts.update(wanted)
        return bool(wanted)


class Workspace(Protocol):
    """The local copy. A search may return more than the sieve wants, but never less."""

    def search(self, sieve: Sieve, store_id: str | None = None) -> Iterable[Version]:
        """The versions whose content or path the sieve wants."""

    def search_stores(self, sieve: Sieve) -> Iterable[Store]: ...

    def search_sessions(self, sieve: Sieve) -> Iterable[Session]: ...

    def stores(self, ids: Collection[str]) -> Iterable[Store]: ...

    def sessions_among(self, ids: Collection[str]) -> Iterable[Session]:
        """The ids may be stores' too."""

    def histories(self, memory_ids: Collection[str]) -> Iterable[Version]:
        """Every unredacted version of these memories."""

    def contents(self, store_id: str) -> Iterable[Version]:
        """Every unredacted version in a store."""

    def companions(self, store_id: str) -> int:
        """How many different stores sessions have attached beside this one."""
