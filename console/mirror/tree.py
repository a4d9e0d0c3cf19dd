"""A store's folders, worked out from its paths.

A folder's id is a version inside it plus a depth, so no path reaches a URL and no folder name is
stored apart from the versions that have it. A version's path never changes, as a memory's can.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Coalesce, Left, Lower

from console.api import paths
from console.mirror import prefilter
from console.models import Memory, Version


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
    member_id, _, depth = folder_id.rpartition(".")
    member_path = _path_of(store_id, member_id)
    if not member_path or not depth.isdecimal() or len(depth) > 2:
        return None
    folders = member_path.split("/")[:-1]
    path = "/".join(folders[: int(depth) + 1])
    # An old version's path may have been redacted, so only a folder that is still in use is named.
    return path if under(store_id, path).exists() else None


def _path_of(store_id: str, member_id: str) -> str | None:
    """The path of a version, or of a memory, which stands in while its head is not known."""
    member = Version.objects.filter(id=member_id).first() or Memory.objects.filter(id=member_id).first()
    return member.path if member and member.store_id == store_id else None


def ancestors(memory: Memory) -> list[Folder]:
    segments = (memory.folder or "").split("/")
    member_id = memory.head_id or memory.id
    return [
        Folder(f"{member_id}.{depth}", "/".join(segments[: depth + 1])) for depth in range(1, len(segments))
    ]


def under(store_id: str, path: str) -> QuerySet[Memory]:
    """The live memories in a folder and its subfolders."""
    # Not `startswith`, which ignores case on SQLite.
    return live(store_id).alias(start=Left("path", len(path) + 1)).filter(start=f"{path}/")


def subfolders(store_id: str, path: str) -> list[Folder]:
    depth = path.count("/") + 1
    groups = under(store_id, path).exclude(folder=path).values_list("folder")
    found: dict[str, Folder] = {}
    counted = groups.annotate(count=Count("*"), member=Coalesce(Min("head_id"), Min("id"))).order_by()
    for folder, count, member_id in counted:
        child = "/".join(folder.split("/", depth + 1)[: depth + 1])
        if child not in found:
            found[child] = Folder(f"{member_id}.{depth}", child)
        found[child].count += count
    return [found[child] for child in sorted(found, key=lambda child: (child.casefold(), child))]


def first_folders(store_id: str, limit: int) -> list[str]:
    """Folders at any depth, in order, for a field to suggest."""
    holding = live(store_id).order_by("folder").values_list("folder", flat=True).distinct()[:limit]
    return sorted({path for folder in holding if folder for path in paths.ancestors(f"{folder}/")})[:limit]


def files(store_id: str, path: str) -> QuerySet[Memory]:
    return live(store_id).filter(folder=path).order_by(Lower("path"), "path")


def matching(store_id: str, typed: str) -> QuerySet[Memory]:
    """Live memories whose path holds every typed word, ignoring case, accents and punctuation."""
    return live(store_id).filter(prefilter.typed_words(typed, "path")).order_by(Lower("path"), "path")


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
