"""Which memory of a store a link leads to."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from .reading import Target

_NOTE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")
INDEX_NAMES = ("memory", "index")


class Entry(NamedTuple):
    id: str
    path: str


def is_note(path: str) -> bool:
    """Whether a memory at this path is prose, which can have links."""
    name = path.rpartition("/")[2]
    return "." not in name or name.lower().endswith(_NOTE_SUFFIXES)


def is_index(path: str) -> bool:
    return name_key(path) in INDEX_NAMES


def name_key(path: str) -> str:
    """What a memory has in common with every link to it: the file name, without case or a note's suffix."""
    return _bare(path.rpartition("/")[2]).lower()


def _bare(path: str) -> str:
    if path.lower().endswith(_NOTE_SUFFIXES):
        return path.rpartition(".")[0]
    return path


def absolute(source: str, name: str) -> str:
    """The path that a link in the memory at `source` names. It is empty if that is outside the store."""
    if not name.startswith("/"):
        name = f"{source.rpartition('/')[0]}/{name}"
    path = posixpath.normpath(name.lstrip("/"))
    if path.partition("/")[0] in (".", ".."):
        return ""
    return f"/{path}"


class Directory:
    """A store's memories. Both arguments are by memory id, and `names` are those in front matter."""

    def __init__(self, paths: Mapping[str, str], names: Mapping[str, str] | None = None) -> None:
        self.paths = paths
        self._names = names or {}
        # For each name, the best memory in each folder, and under None the best of all.
        self._shortlists: dict[str, dict[str | None, Entry]] = {}

    def changed(self, changes: Mapping[str, str | None]) -> "Directory":
        """The store after these memories have got new paths, or with None have been deleted."""
        paths = {memory_id: path for memory_id, path in {**self.paths, **changes}.items() if path}
        return Directory(paths, self._names)

    def keys_of(self, memory_id: str) -> set[str]:
        """The name keys of the links that could lead to this memory."""
        if memory_id not in self.paths:
            return set()
        return {name_key(self.paths[memory_id]), name_key(self._names.get(memory_id, ""))} - {""}

    def resolve(self, source: str, target: Target) -> str | None:
        """The id of the memory that a link in the memory at `source` leads to."""
        if target.wiki:
            return self._by_name(source, target.name)
        path = absolute(source, target.name)
        return self._at.get(path) or self._at.get(f"{path}.md")

    def spell(self, source: str, memory_id: str, *, like: Target) -> Target | None:
        """A target that leads from `source` to this memory, in the style of another."""
        path = self.paths[memory_id]
        if like.wiki:
            names = [path[1:], path]
            if "/" not in like.name:
                names.insert(0, path.rpartition("/")[2])
        elif like.name.startswith("/"):
            names = [path]
        else:
            relative = posixpath.relpath(path, posixpath.dirname(source))
            dotted = like.name.startswith("./") and not relative.startswith("../")
            names = [f"./{relative}" if dotted else relative]
        if _bare(like.name) == like.name:
            names = [*map(_bare, names), *names]
        spellings = (Target(name, like.wiki) for name in names)
        return next((target for target in spellings if self.resolve(source, target) == memory_id), None)

    def _by_name(self, source: str, name: str) -> str | None:
        """Of several with that name, an exact spelling wins, then the same folder, then the shallowest."""
        named = self._named(source, name)
        best = min(named, key=lambda entry: _distance(entry, name, _folder(source)), default=None)
        return best.id if best else None

    def _named(self, source: str, name: str) -> list[Entry]:
        if "/" not in name:
            return self._without_folders(source, name)
        if name.startswith(("/", "./", "../")):
            whole = _bare(absolute(source, name)).lower()
            return [entry for entry in self._ending_like(whole) if _bare(entry.path).lower() == whole]
        ending = f"/{_bare(name)}".lower()
        return [entry for entry in self._ending_like(ending) if _bare(entry.path).lower().endswith(ending)]

    def _ending_like(self, path: str) -> list[Entry]:
        return self._by_last_folder.get(_last_folder_and_name(path), [])

    def _without_folders(self, source: str, name: str) -> list[Entry]:
        """Thousands of folders can each have a file of one name, so those are compared only once."""
        if name not in self._shortlists:
            key = name_key(name)
            memory_ids = self._by_file_name.get(key) or self._by_declared_name.get(key, [])
            entries = [Entry(memory_id, self.paths[memory_id]) for memory_id in memory_ids]
            shortlist: dict[str | None, Entry] = {}
            for entry in sorted(entries, key=lambda entry: _distance(entry, name, None)):
                shortlist.setdefault(None, entry)
                shortlist.setdefault(_folder(entry.path), entry)
            self._shortlists[name] = shortlist
        best = self._shortlists[name]
        return [best[folder] for folder in (None, _folder(source)) if folder in best]

    @cached_property
    def _at(self) -> dict[str, str]:
        return {path: memory_id for memory_id, path in self.paths.items()}

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for memory_id, path in self.paths.items():
            found[name_key(path)].append(memory_id)
        return found

    @cached_property
    def _by_declared_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for memory_id, name in self._names.items():
            if memory_id in self.paths:
                found[name_key(name)].append(memory_id)
        return found

    @cached_property
    def _by_last_folder(self) -> dict[tuple[str, ...], list[Entry]]:
        found = defaultdict(list)
        for memory_id, path in self.paths.items():
            found[_last_folder_and_name(_bare(path).lower())].append(Entry(memory_id, path))
        return found


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _last_folder_and_name(path: str) -> tuple[str, ...]:
    return tuple(path.rsplit("/", 2)[-2:])


def _distance(entry: Entry, name: str, folder: str | None) -> tuple[bool, bool, int, str]:
    exact = entry.path.endswith(name) or _bare(entry.path).endswith(name)
    return not exact, _folder(entry.path) != folder, entry.path.count("/"), entry.path
