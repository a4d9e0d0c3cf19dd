"""What earlier undos of a session did, so that nothing is reversed twice."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from console.mirror.histories import Point
from console.models import Step, Version
from console.undo.changes import Action
from console.undo.facts import UNDO_SESSION
from console.undo.lineages import Lineage


class Progress(NamedTuple):
    # The last place in the lineage that an undo has dealt with, or -1.
    undone_until: int
    # The ids of versions that rolled an undo back.
    rollbacks: set[str]


class EarlierUndos:
    def __init__(self, session_id: str) -> None:
        done = Step.objects.filter(
            plan__kind=UNDO_SESSION,
            plan__facts__session_id=session_id,
            state=Step.State.DONE,
            puts_back=None,
        )
        self._steps: dict[str, list[Step]] = defaultdict(list)
        self.brought_back: set[str] = set()
        self.removed: set[str] = set()
        for step in done.select_related("plan"):
            # Moving a memory out of the way undid nothing.
            if step.action != Action.UPDATE or step.source_ids or step.path_source_id:
                self._steps[step.memory_id].append(step)
            if step.action == Action.CREATE:
                self.brought_back |= {step.memory_id, step.result_id}
            # A plan with no subject is from before lineages, and judged each memory on its own.
            elif step.action == Action.DELETE and step.plan.subject:
                self.removed.add(step.memory_id)

    def progress(self, lineage: Lineage, first: int) -> Progress:
        """`first` is the place of the session's first write in the lineage."""
        if any(step.action == Action.CREATE for step in self._steps.get(lineage.memory.id, ())):
            return Progress(len(lineage.points), set())
        until = -1
        rollbacks: set[str] = set()
        for place, undone_to in self._undos(lineage, first):
            if found := _not_by_sessions(undone_to):
                rollbacks |= found
            else:
                until = max(until, place)
        return Progress(until, rollbacks)

    def _undos(self, lineage: Lineage, first: int) -> Iterator[tuple[int, list[Point]]]:
        """Each undo's place, and the later versions that are again as the file was before it."""
        points = lineage.points
        places = {point.id: place for place, point in enumerate(points)}
        for memory_id in {point.memory_id for point in points}:
            for step in self._steps.get(memory_id, ()):
                states = [point.sha for point in points]
                if step.action == Action.DELETE:
                    place = places.get(step.base_id)
                    if place is None or memory_id == lineage.memory.id:
                        continue
                    undone = set(states[first : place + 1])
                else:
                    place = places.get(step.result_version_id)
                    if place is None:
                        continue
                    if not step.source_ids:
                        states = [point.path for point in points]
                    undone = set(states[first:place]) - {states[place]}
                undone.discard(None)
                yield place, [points[at] for at in range(place + 1, len(points)) if states[at] in undone]


def _not_by_sessions(points: list[Point]) -> set[str]:
    """A session that writes the same text again has not rolled anything back: the text is its own."""
    versions = Version.objects.filter(id__in=[point.id for point in points])
    return set(versions.exclude(actor_type="session_actor").values_list("id", flat=True))
