"""A store's folders, worked out from its paths.

A folder's id is a memory inside it plus a depth, so no path reaches a URL and no folder name is
stored apart from the memories that have it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Left

from console.api import paths
from console.mirror import prefilter
from console.models import Memory


@dataclass
class Folder:
    id: str
    path: str
    count: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def live(store_id: str) -> QuerySet[Memory]:
    return Memory.objects.filter(store_id=store_id, deleted_at=None)


def folder_path(store_id: str, folder_id: str) -> str | None:
    """The root's id and path are both empty. None if the folder is gone."""
    if not folder_id:
        return ""
    memory_id, _, depth = folder_id.rpartition(".")
    folder = Memory.objects.filter(store_id=store_id, id=memory_id).values_list("folder", flat=True).first()
    if not folder or not depth.isdecimal() or len(depth) > 2:
        return None
    return "/".join(folder.split("/")[: int(depth) + 1])


def ancestors(memory: Memory) -> list[Folder]:
    segments = (memory.folder or "").split("/")
    return [Folder(f"{memory.id}.{d}", "/".join(segments[: d + 1])) for d in range(1, len(segments))]


def under(store_id: str, path: str) -> QuerySet[Memory]:
    """The live memories in a folder and its subfolders."""
    # Not `startswith`, which ignores case on SQLite.
    return live(store_id).alias(start=Left("path", len(path) + 1)).filter(start=f"{path}/")


def subfolders(store_id: str, path: str) -> list[Folder]:
    depth = path.count("/") + 1
    groups = under(store_id, path).exclude(folder=path).values_list("folder")
    found: dict[str, Folder] = {}
    for folder, count, memory_id in groups.annotate(count=Count("*"), member=Min("id")).order_by():
        child = "/".join(folder.split("/", depth + 1)[: depth + 1])
        if child not in found:
            found[child] = Folder(f"{memory_id}.{depth}", child)
        found[child].count += count
    return [found[child] for child in sorted(found, key=str.casefold)]


def first_folders(store_id: str, limit: int) -> list[str]:
    """Folders at any depth, in order, for a field to suggest."""
    holding = live(store_id).order_by("folder").values_list("folder", flat=True).distinct()[:limit]
    return sorted({path for folder in holding if folder for path in paths.ancestors(f"{folder}/")})[:limit]


def files(store_id: str, path: str) -> QuerySet[Memory]:
    return live(store_id).filter(folder=path).order_by("path")


def matching(store_id: str, typed: str) -> QuerySet[Memory]:
    """Live memories whose path holds every typed word, ignoring case, accents and punctuation."""
    return live(store_id).filter(prefilter.typed_words(typed, "path")).order_by("folder", "path")


class Occupied:
    """Where the API would refuse a memory: at another's path, above it or below it."""

    def __init__(self, found: Iterable[tuple[str, str | None]] = ()) -> None:
        self._at: dict[str, str] = {}
        self._under: dict[str, set[str]] = defaultdict(set)
        for memory_id, path in found:
            self.add(memory_id, path or "")

    @classmethod
    def of(cls, store_id: str) -> Self:
        return cls(live(store_id).values_list("id", "path"))

    def add(self, memory_id: str, path: str) -> None:
        self._at[path] = memory_id
        for folder in paths.ancestors(path):
            self._under[folder].add(memory_id)

    def in_the_way_of(self, path: str) -> set[str]:
        above = {self._at[other] for other in (path, *paths.ancestors(path)) if other in self._at}
        return above | self._under.get(path, set())

    def claim(self, memory_id: str, candidates: Iterable[str]) -> str | None:
        """Reserves the first of these paths that is valid and free for this memory, if there is one.

        The memory is not in its own way. Its old path stays taken, as its move may yet fail.
        """
        for path in candidates:
            if not paths.problem(path) and self.in_the_way_of(path) <= {memory_id}:
                self.add(memory_id, path)
                return path
        return None
