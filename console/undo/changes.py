"""What one memory should go back to, as a step."""

from collections.abc import Sequence
from dataclasses import dataclass

from console.mirror.histories import History, Point
from console.models import Memory, Step
from console.plans.steps import memory_step

Action = Step.Action


@dataclass
class Change:
    step: Step
    # The path that the step moves the memory to or creates it at, and the hash of what it writes.
    target: str = ""
    sha: str = ""
    # The `deleted` version of a memory to create again. It holds the path too.
    deletion_id: str = ""

    @property
    def needs(self) -> set[str]:
        """The versions that must still be there, unredacted."""
        return {*self.step.source_ids, self.step.path_source_id, self.deletion_id} - {""}

    @property
    def pending(self) -> bool:
        return self.step.state == Step.State.PENDING

    def hold(self, reason: str) -> None:
        self.step.state, self.step.reason = Step.State.HELD, reason


def held(memory: Memory, reason: str) -> Change:
    if memory.deleted_at:
        change = Change(memory_step(Action.CREATE, memory), memory.path or "")
    else:
        change = Change(memory_step(Action.UPDATE, memory))
    change.hold(reason)
    return change


def removal(history: History) -> Change | None:
    return (
        Change(memory_step(Action.DELETE, history.memory, base_id=history.head.id)) if history.head else None
    )


def rewrite(history: History, *, source_ids: Sequence[str], sha: str, place: Point) -> Change | None:
    """Gives the memory this text, and the path of `place`. None if it has both already."""
    head, last = history.head, history.points[-1]
    if head is None and not last.path:
        return held(history.memory, "The path that this memory had when it was deleted has been redacted.")
    new_text, new_path = not head or head.sha != sha, not head or head.path != place.path
    if not (new_text or new_path):
        return None
    step = memory_step(
        Action.UPDATE if head else Action.CREATE,
        history.memory,
        base_id=head.id if head else "",
        source_ids=list(source_ids) if new_text else [],
        path_source_id=place.id if new_path else "",
    )
    return Change(step, (place.path or "") if new_path else "", sha, "" if head else last.id)
