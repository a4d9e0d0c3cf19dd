"""Follows a file through the memories that have held it.

Agents replace a file by deleting it, or moving it to a backup, and putting a new one at its path. To the API
that is another memory. To whoever reads the path it is an edit, and it has to be undone as one.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from console.mirror import histories
from console.mirror.histories import History, Point
from console.models import Memory, Version
from console.thread_pool import batches
from console.undo import lines


@dataclass
class Lineage:
    """A memory's history, after those of the memories that it replaced. It reads like a `History`."""

    memory: Memory
    points: list[Point] = field(default_factory=list)
    # Where each point is in its own memory's history.
    origins: list[tuple[History, int]] = field(default_factory=list)
    # Live memories that the session moved out of the way, and that nobody has touched since.
    backups: list[History] = field(default_factory=list)
    # The id of a memory whose place this one took, but which has to be undone on its own.
    stands_in_for: str = ""
    # Others deleted the file and created it again.
    made_again: bool = False
    # One writer deleted the file and another created it, so it may not be the same file.
    uncertain: bool = False

    @property
    def head(self) -> Point | None:
        if self.memory.deleted_at:
            return None
        return self.points[-1]

    def doubt(self, index: int) -> str:
        if index < 0:
            return histories.EXPIRED
        history, place = self.origins[index]
        return history.doubt(place)

    def tied(self, index: int) -> bool:
        history, place = self.origins[index]
        return history.tied(place)

    def written_by(self, actor_id: str) -> set[str]:
        """The ids of those of its memories that have a version by this actor, in the lineage or not."""
        members = {history.memory.id: history.points for history, _ in self.origins}
        return {key for key, points in members.items() if any(p.actor_id == actor_id for p in points)}

    def prepend(self, history: History, start: int, end: int) -> None:
        if self.points:
            self.points[0] = self.points[0]._replace(operation="modified")
        self.points[:0] = history.points[start:end]
        self.origins[:0] = [(history, place) for place in range(start, end)]


class _Departure(NamedTuple):
    """The version at `place` in the history left `path`, by a rename or a deletion."""

    history: History
    place: int
    path: str

    @property
    def point(self) -> Point:
        return self.history.points[self.place]


@dataclass
class Tracer:
    """Works out the lineages of what one session wrote, from its first write at `since`."""

    session_id: str
    since: datetime
    # Memories that an earlier undo created again, and those that it made for them.
    brought_back: Collection[str]
    # Memories that an earlier undo deleted, with all of their lineage in mind.
    removed: Collection[str]

    def __post_init__(self) -> None:
        self._departures: dict[tuple[str, str], list[_Departure]] = defaultdict(list)
        # For each memory that the session replaced, the id of its replacement.
        self._replaced_by: dict[str, str] = {}
        self._traced: set[str] = set()

    def lineages(self, memory_ids: Sequence[str]) -> Iterator[Lineage]:
        """Newest first, so that a memory is taken into its replacement's lineage before it gets its own."""
        found = self._load(memory_ids)
        for departures in self._departures.values():
            departures.sort(key=_time)
        found.sort(key=lambda history: history.points[0].created_at, reverse=True)
        # Each history is let go once it is dealt with, as together they can be large.
        found.reverse()
        while found:
            history = found.pop()
            if history.memory.id not in self._traced:
                yield self._trace(history)

    def _load(self, memory_ids: Sequence[str]) -> list[History]:
        """These histories, and those of every memory that has since been at a path that one of them left."""
        loaded: list[History] = []
        seen = set(memory_ids)
        while memory_ids:
            found = list(histories.of(memory_ids))
            loaded += found
            left = [d for history in found for d in _departures(history) if _time(d) >= self.since]
            for departure in left:
                self._departures[departure.history.memory.store_id, departure.path].append(departure)
            memory_ids = sorted(_later_occupants(left) - seen)
            seen.update(memory_ids)
        return loaded

    def _trace(self, history: History) -> Lineage:
        lineage = Lineage(history.memory)
        self._traced.add(history.memory.id)
        end = len(history.points)
        passed = {history.memory.id}
        while link := self._predecessor(history, end):
            arrival, departure = link
            if departure.history.memory.id in passed:
                break
            if not self._joins(lineage, history.points[arrival:end], departure):
                break
            lineage.prepend(history, arrival, end)
            history = departure.history
            end = departure.place
            passed.add(history.memory.id)
        lineage.prepend(history, 0, end)
        return lineage

    def _predecessor(self, history: History, end: int) -> tuple[int, _Departure] | None:
        """Where the memory's creator put it at a path that another had left, and that departure."""
        if history.memory.id in self.brought_back:
            return None
        for arrival in reversed(_arrivals(history.points[:end])):
            point = history.points[arrival]
            departures = self._departures.get((history.memory.store_id, point.path or ""), [])
            if earlier := bisect_right(departures, point.created_at, key=_time):
                departure = departures[earlier - 1]
                if departure.history is not history and departure.history.memory.id not in self.brought_back:
                    return arrival, departure
        return None

    def _joins(self, lineage: Lineage, points: list[Point], departure: _Departure) -> bool:
        """Whether the points carry on the file that departed. If so, the lineage takes note of it."""
        writers = {points[0].actor_id, departure.point.actor_id}
        if self.session_id not in writers:
            return self._joins_by_others(lineage, points[0], departure)
        if writers != {self.session_id}:
            return False
        old = departure.history
        if not self._may_take_in(lineage, points, departure):
            lineage.stands_in_for = old.memory.id
            return False
        self._replaced_by[old.memory.id] = points[0].memory_id
        if old.head and old.memory.id not in self._traced:
            lineage.backups.append(old)
        self._traced.add(old.memory.id)
        return True

    def _joins_by_others(self, lineage: Lineage, arrival: Point, departure: _Departure) -> bool:
        old = departure.history
        deleted = departure.point.operation == "deleted"
        one_writer = arrival.actor_id == departure.point.actor_id
        if not departure.place or not (deleted or one_writer):
            return False
        if not lines.are_related(old.points[departure.place - 1], arrival):
            return False
        if deleted:
            lineage.made_again = True
            self._traced.add(old.memory.id)
        if not one_writer:
            lineage.uncertain = True
        return True

    def _may_take_in(self, lineage: Lineage, points: list[Point], departure: _Departure) -> bool:
        """Whether a memory that the session replaced can be undone as part of its replacement."""
        old = departure.history
        if old.memory.id in self._traced:
            return self._replaced_by.get(old.memory.id) == points[0].memory_id
        if old.doubt(departure.place - 1):
            return False
        # With no line in common, a file that was moved and a new one at its path are two files.
        moved = departure.point.operation != "deleted"
        if moved and not lines.are_related(old.points[departure.place - 1], points[0]):
            return False
        since = [*points, *lineage.points]
        # Whoever deleted the replacement may not have known of the original, so that one comes back.
        if self._deleted_by_others(lineage.memory, since) and lineage.memory.id not in self.removed:
            return False
        if self._deleted_by_others(old.memory, old.points):
            return True
        if not self._all_own(old.points[departure.place :]):
            return False
        # Moving a backup back keeps its history, so that is better while nobody has built on the new one.
        return old.head is None or not self._all_own(since)

    def _deleted_by_others(self, memory: Memory, points: Sequence[Point]) -> bool:
        own_deletion = points[-1].operation == "deleted" and points[-1].actor_id == self.session_id
        return memory.deleted_at is not None and not own_deletion

    def _all_own(self, points: Sequence[Point]) -> bool:
        return all(point.actor_id == self.session_id for point in points)


def _time(departure: _Departure) -> datetime:
    return departure.point.created_at


def _departures(history: History) -> Iterator[_Departure]:
    path = None
    for place, point in enumerate(history.points):
        if point.operation == "deleted":
            if last_path := point.path or path:
                yield _Departure(history, place, last_path)
        elif path and point.path and point.path != path:
            yield _Departure(history, place, path)
        path = point.path


def _arrivals(points: Sequence[Point]) -> list[int]:
    """The places at which a memory came to a path, before anyone but its creator wrote to it."""
    if points[0].operation != "created":
        return []
    places = [0]
    for place, point in enumerate(points[1:], 1):
        if point.actor_id != points[0].actor_id or point.operation == "deleted":
            break
        if point.path != points[place - 1].path:
            places.append(place)
    return places


def _later_occupants(departures: Sequence[_Departure]) -> set[str]:
    found: set[str] = set()
    for batch in batches(departures):
        versions = Version.objects.filter(
            store_id__in={departure.history.memory.store_id for departure in batch},
            path__in={departure.path for departure in batch},
            created_at__gte=min(map(_time, batch)),
        )
        found.update(versions.values_list("memory_id", flat=True))
    return found
