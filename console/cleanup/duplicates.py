"""Groups of live memories with the same text, or nearly, and the one in each that would stay."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from django.db.models import Count, QuerySet

from console.mirror import texts, tree
from console.models import Memory, Text
from console.text.similar import Likeness, follow_leaders
from console.thread_pool import batches

# An empty memory is a marker: all that it says is in its path.
_EMPTY = [texts.sha256(text) for text in ("", "\n", "\r\n")]


class Copy(NamedTuple):
    memory_id: str
    head_id: str
    path: str
    sha: str
    share: float = 1


@dataclass
class Group:
    keeper: Copy
    spares: list[Copy] = field(default_factory=list)

    @property
    def memory_ids(self) -> set[str]:
        return {copy.memory_id for copy in (self.keeper, *self.spares)}


def _comparable(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    return memories.filter(sha__isnull=False).exclude(sha__in=_EMPTY)


def spare_counts(memories: QuerySet[Memory]) -> Counter[str]:
    """By store, how many of these memories are exact copies beyond the first."""
    repeated = _comparable(memories).values_list("store_id", "sha").annotate(copies=Count("*"))
    counts = Counter[str]()
    for store_id, _, copies in repeated.filter(copies__gt=1).order_by():
        counts[store_id] += copies - 1
    return counts


def groups(store_id: str, *, near: bool = False, chosen: Container[str] | None = None) -> list[Group]:
    """Largest first. The keeper is the copy written last, but one outside `chosen` goes before any in it."""
    memories = _comparable(tree.live(store_id))
    if not near:
        repeated = memories.values("sha").alias(copies=Count("*")).filter(copies__gt=1)
        memories = memories.filter(sha__in=repeated)
    newest_first = memories.order_by("-updated_at", "id")
    copies = list(starmap(Copy, newest_first.values_list("id", "head_id", "path", "sha")))
    if chosen is not None:
        copies.sort(key=lambda copy: copy.memory_id in chosen)
    leaders = {}
    if near:
        leaders = _near_leaders(copies)
    found: dict[str, Group] = {}
    for copy in copies:
        sha, share = leaders.get(copy.sha, (copy.sha, 1))
        if sha in found:
            found[sha].spares.append(copy._replace(share=share))
        else:
            found[sha] = Group(copy)
    return sorted((group for group in found.values() if group.spares), key=lambda group: -len(group.spares))


def _near_leaders(copies: Sequence[Copy]) -> dict[str, tuple[str, float]]:
    shas = list(dict.fromkeys(copy.sha for copy in copies))
    fetched = {key for batch in batches(shas) for key in _texts(batch).values_list("key", flat=True)}
    known = tuple(sha for sha in shas if sha in fetched)
    return {sha: (known[leader], share) for sha, (leader, share) in zip(known, _compare(known), strict=True)}


@lru_cache(maxsize=4)
def _compare(shas: tuple[str, ...]) -> list[Likeness]:
    """Remembered by hash, without any text, so that paging and the preview do not compare again."""
    return list(follow_leaders(_contents(shas)))


def _contents(shas: Sequence[str]) -> Iterator[str]:
    for batch in batches(shas):
        contents = dict(_texts(batch).values_list("key", "content"))
        yield from (contents.get(sha, "") for sha in batch)


def _texts(shas: list[str]) -> QuerySet[Text]:
    return Text.objects.filter(key__in=shas)
