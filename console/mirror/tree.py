"""A store's folders, worked out from its paths.

A folder's id is a memory inside it plus a depth, so no path reaches a URL and no folder name is
stored apart from the memories that have it.
"""

from dataclasses import dataclass

from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Left

from console.api.paths import ancestors as parents_of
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
    return sorted({path for folder in holding if folder for path in parents_of(f"{folder}/")})[:limit]


def files(store_id: str, path: str) -> QuerySet[Memory]:
    return live(store_id).filter(folder=path).order_by("path")


def matching(store_id: str, typed: str) -> QuerySet[Memory]:
    """Live memories whose path holds every typed word, ignoring case, accents and punctuation."""
    return live(store_id).filter(prefilter.typed_words(typed, "path")).order_by("folder", "path")


class Occupied:
    """Where the API would refuse a memory: at another's path, above it or below it."""

    def __init__(self, store_id: str) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()
        for path in live(store_id).values_list("path", flat=True):
            self.add(path or "")

    def add(self, path: str) -> None:
        self._files.add(path)
        self._folders.update(parents_of(path))

    def blocks(self, path: str) -> bool:
        return path in self._files or path in self._folders or not self._files.isdisjoint(parents_of(path))
