"""Two stores' current memories, path by path."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery

from console.mirror import tree
from console.models import Memory

KINDS = {
    "changed": "Different text",
    "removed": "Only in the first",
    "added": "Only in the second",
    "same": "The same",
}
_KIND_BY_SAMENESS = {True: "same", False: "changed", None: "removed"}


@dataclass(frozen=True, repr=False)
class Pair:
    path: str
    kind: str
    # None for a store that lacks the path.
    first_id: str | None
    second_id: str | None
    # Where the store that lacks the path has the very same text.
    twin_path: str | None


class Comparison:
    """Goes through the first store once, looking each path up in the second by index."""

    def __init__(self, first_id: str, second_id: str) -> None:
        self._first = tree.live(first_id).filter(sha__isnull=False)
        self._second = tree.live(second_id).filter(sha__isnull=False)
        self._paths: dict[str, list[str]] = {kind: [] for kind in KINDS}
        counterpart = _at_same_path(self._second).annotate(same=Q(sha=OuterRef("sha")))
        rows = self._first.annotate(same=Subquery(counterpart.values("same")[:1]))
        for path, same in rows.order_by("path").values_list("path", "same"):
            self._paths[_KIND_BY_SAMENESS[same]].append(path or "")
        if self._second.count() > len(self._paths["same"]) + len(self._paths["changed"]):
            added = self._second.filter(~Exists(_at_same_path(self._first)))
            self._paths["added"] = [
                path or "" for path in added.order_by("path").values_list("path", flat=True)
            ]

    def counts(self) -> dict[str, int]:
        return {kind: len(paths) for kind, paths in self._paths.items()}

    def paths(self, kinds: Collection[str]) -> list[str]:
        return sorted(path for kind in kinds for path in self._paths[kind])

    def pairs(self, paths: Sequence[str]) -> list[Pair]:
        """Describes one page of paths."""
        first = {memory.path: memory for memory in self._first.filter(path__in=paths)}
        second = {memory.path: memory for memory in self._second.filter(path__in=paths)}
        in_second = _paths_holding(self._second, [first[path] for path in first.keys() - second.keys()])
        in_first = _paths_holding(self._first, [second[path] for path in second.keys() - first.keys()])
        pairs = []
        for path in paths:
            old = first.get(path)
            new = second.get(path)
            if old and new:
                pairs.append(Pair(path, _KIND_BY_SAMENESS[old.sha == new.sha], old.id, new.id, None))
            elif old:
                pairs.append(Pair(path, "removed", old.id, None, in_second.get(old.sha)))
            elif new:
                pairs.append(Pair(path, "added", None, new.id, in_first.get(new.sha)))
        return pairs


def _at_same_path(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    return memories.filter(path=OuterRef("path"))


def _paths_holding(memories: QuerySet[Memory], others: list[Memory]) -> dict[str | None, str]:
    """By hash, a path at which one of `memories` has the text of one of `others`."""
    holders = memories.filter(sha__in=[other.sha for other in others])
    return dict(holders.values_list("sha").annotate(Min("path")))
