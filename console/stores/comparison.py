"""Two stores' current memories, path by path."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Min

from console.mirror import tree

KINDS = {
    "changed": "Different text",
    "removed": "Only in the first",
    "added": "Only in the second",
    "same": "The same",
}


@dataclass(frozen=True, repr=False)
class Pair:
    path: str
    kind: str
    # None for a store that lacks the path.
    first_id: str | None
    second_id: str | None
    # Where the store that lacks the path has the very same text.
    twin_path: str | None


class _Side:
    def __init__(self, store_id: str) -> None:
        self._memories = tree.live(store_id).filter(sha__isnull=False)
        rows = self._memories.values_list("path", "sha")
        self.hashes: dict[str, str] = {path: sha for path, sha in rows if path and sha}

    def ids(self, paths: Collection[str]) -> dict[str | None, str]:
        return dict(self._memories.filter(path__in=paths).values_list("path", "id"))

    def paths_holding(self, hashes: Collection[str]) -> dict[str | None, str]:
        return dict(self._memories.filter(sha__in=hashes).values_list("sha").annotate(Min("path")))


class Comparison:
    """Reads each store's paths and hashes once, which is quicker than having the database group them."""

    def __init__(self, first_id: str, second_id: str) -> None:
        self._first = _Side(first_id)
        self._second = _Side(second_id)
        first = self._first.hashes
        second = self._second.hashes
        shared = first.keys() & second.keys()
        same = {path for path in shared if first[path] == second[path]}
        self._paths = {
            "changed": shared - same,
            "removed": first.keys() - shared,
            "added": second.keys() - shared,
            "same": same,
        }

    def counts(self) -> dict[str, int]:
        return {kind: len(paths) for kind, paths in self._paths.items()}

    def paths(self, kinds: Collection[str]) -> list[str]:
        return sorted(path for kind in kinds for path in self._paths[kind])

    def pairs(self, paths: Sequence[str]) -> list[Pair]:
        """Describes one page of paths."""
        first_ids = self._first.ids(paths)
        second_ids = self._second.ids(paths)
        twins = _twins(self._paths["removed"].intersection(paths), self._first, self._second)
        twins |= _twins(self._paths["added"].intersection(paths), self._second, self._first)
        return [
            Pair(path, self._kind(path), first_ids.get(path), second_ids.get(path), twins.get(path))
            for path in paths
        ]

    def _kind(self, path: str) -> str:
        return next(kind for kind, paths in self._paths.items() if path in paths)


def _twins(lone_paths: set[str], side: _Side, other: _Side) -> dict[str, str | None]:
    holders = other.paths_holding({side.hashes[path] for path in lone_paths})
    return {path: holders.get(side.hashes[path]) for path in lone_paths}
