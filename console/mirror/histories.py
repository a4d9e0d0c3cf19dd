"""The histories of many memories at once, without their texts, and how far each can be trusted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from console.models import Memory, Version
from console.thread_pool import batches

EXPIRED = "The version to go back to has expired."
REDACTED = "The version to go back to has been redacted."
UNORDERED = "Several versions have the same time, so their order is not known."


class Point(NamedTuple):
    """A version. A redacted one has neither path nor hash, and a `deleted` one has no hash."""

    id: str
    memory_id: str
    operation: str
    path: str | None
    sha: str | None
    text_id: int | None
    created_at: datetime
    actor_id: str


@dataclass
class History:
    memory: Memory
    # Oldest first.
    points: list[Point]

    def __post_init__(self) -> None:
        self.points.sort(key=self._place)

    @property
    def head(self) -> Point | None:
        return None if self.memory.deleted_at else self.points[-1]

    def doubt(self, index: int) -> str:
        """Why `points[index]` may not be what the memory held until the next point. -1 is before them all."""
        if index < 0:
            return EXPIRED
        point = self.points[index]
        gaps_until = self.memory.expired_until
        if gaps_until and point.created_at <= gaps_until and point != self.head:
            return EXPIRED
        if self.tied(index):
            return UNORDERED
        return "" if point.path else REDACTED

    def tied(self, index: int) -> bool:
        places = [self._place(point) for point in self.points[max(0, index - 1) : index + 2]]
        return places.count(self._place(self.points[index])) > 1

    def _place(self, point: Point) -> tuple[datetime, int]:
        """Ids do not sort, so equal times fall back on what must be first and last."""
        if point.operation == "created":
            return point.created_at, 0
        if point.operation == "deleted":
            return point.created_at, 3
        if point.id == self.memory.head_id and not self.memory.deleted_at:
            return point.created_at, 2
        return point.created_at, 1


def of(memory_ids: Iterable[str]) -> Iterator[History]:
    """In the order given. A memory with no version left has no history."""
    for batch in batches(memory_ids):
        memories = Memory.objects.in_bulk(batch)
        points = defaultdict(list)
        # Most of a version's values are those of the one before, and are kept in memory once.
        values: dict[Any, Any] = {}
        for row in Version.objects.filter(memory_id__in=batch).values_list(*Point._fields):
            point = Point._make(map(values.setdefault, row, row))
            points[point.memory_id].append(point)
        yield from (History(memories[key], points[key]) for key in batch if key in memories and points[key])
