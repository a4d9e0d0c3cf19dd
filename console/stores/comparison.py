"""Two stores' current memories, path by path. The database compares them, and hands over one page."""

from collections.abc import Collection
from typing import Any

from django.db.models import Case, Count, F, Max, Min, Q, QuerySet, Value, When

from console.mirror import tree
from console.models import Memory

KINDS = {
    "changed": "Different text",
    "removed": "Only in the first",
    "added": "Only in the second",
    "same": "The same",
}

Pair = dict[str, Any]


class Comparison:
    def __init__(self, first_id: str, second_id: str) -> None:
        self._first_id, self._second_id = first_id, second_id

    def pairs(self, kinds: Collection[str]) -> QuerySet[Memory, Any]:
        """Each has `path`, `kind`, and each side's id and hash, or None where it lacks the path."""
        first, second = Q(store_id=self._first_id), Q(store_id=self._second_id)
        sides = self._paths().annotate(first_id=Max("id", filter=first), second_id=Max("id", filter=second))
        return sides.filter(Q(kind__in=kinds)).order_by("path")

    def counts(self) -> dict[str, int]:
        return self._paths().aggregate(**{kind: Count("kind", filter=Q(kind=kind)) for kind in KINDS})

    def with_twins(self, pairs: list[Pair]) -> list[Pair]:
        """Adds `twin_path` where one store lacks the path but has the very same text elsewhere."""
        twins: dict[str, str | None] = {}
        for kind, sha, other in (
            ("removed", "first_sha", self._second_id),
            ("added", "second_sha", self._first_id),
        ):
            lone = [pair for pair in pairs if pair["kind"] == kind]
            holders = tree.live(other).filter(sha__in=[pair[sha] for pair in lone])
            paths = dict(holders.values_list("sha").annotate(Min("path")))
            twins |= {pair["path"]: paths.get(pair[sha]) for pair in lone}
        return [pair | {"twin_path": twins.get(pair["path"])} for pair in pairs]

    def _paths(self) -> QuerySet[Memory, Any]:
        stores = (self._first_id, self._second_id)
        live = Memory.objects.filter(store_id__in=stores, deleted_at=None, sha__isnull=False)
        hashes = live.values("path").annotate(
            first_sha=Max("sha", filter=Q(store_id=self._first_id)),
            second_sha=Max("sha", filter=Q(store_id=self._second_id)),
        )
        return hashes.annotate(
            kind=Case(
                When(first_sha=None, then=Value("added")),
                When(second_sha=None, then=Value("removed")),
                When(first_sha=F("second_sha"), then=Value("same")),
                default=Value("changed"),
            )
        )
