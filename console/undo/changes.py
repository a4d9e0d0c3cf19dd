"""What one memory should go back to, as a step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from console.mirror.histories import History, Point
from console.models import Memory, Step
from console.plans.steps import memory_step
from console.undo.lineages import Lineage

Action = Step.Action

PATH_REDACTED = "The path that this memory had when it was deleted has been redacted."


@dataclass(eq=False)
class Change:
    step: Step
    # The path that the step moves the memory to or creates it at, and the hash of what it writes.
    target: str = ""
    sha: str = ""
    # The `deleted` version of a memory to create again. It holds the path too.
    deletion_id: str = ""

    # The edits to reverse, as the ids of the texts after and before each. None is no text.
    edits: list[tuple[int | None, int | None]] = field(default_factory=list)
    head_text_id: int | None = None
    # A text whose past is not known. The session may have moved it here as a backup.
    backup_text_id: int | None = None
    # It is held back, and worth a mention only if another change depends on it.
    only_if_needed: bool = False

    # By memory id, the changes that this one goes or stays with: those that must first free its path,
    # those that should first write the lines that it takes out, and any others.
    blockers: set[str] = field(default_factory=set)
    line_homes: set[str] = field(default_factory=set)
    companions: set[str] = field(default_factory=set)

    @property
    def memory_id(self) -> str:
        return self.step.memory_id

    @property
    def needs(self) -> set[str]:
        """The versions that must still be there, unredacted."""
        return {*self.step.source_ids, self.step.path_source_id, self.deletion_id} - {""}

    @property
    def pending(self) -> bool:
        return self.step.state == Step.State.PENDING

    def will(self, action: Step.Action) -> bool:
        return self.pending and self.step.action == action

    def hold(self, reason: str) -> None:
        self.step.state = Step.State.HELD
        self.step.reason = reason


def held(memory: Memory, reason: str) -> Change:
    if memory.deleted_at:
        change = Change(memory_step(Action.CREATE, memory), target=memory.path or "")
    else:
        change = Change(memory_step(Action.UPDATE, memory))
    change.hold(reason)
    return change


def last_text_id(points: Sequence[Point]) -> int | None:
    """The newest text that is still known. It hints at which lines moved, and is never written."""
    return next((point.text_id for point in reversed(points) if point.text_id), None)


def removal(history: History | Lineage) -> Change | None:
    head = history.head
    if head is None:
        return None
    step = memory_step(Action.DELETE, history.memory, base_id=head.id)
    return Change(step, edits=[(head.text_id, None)], head_text_id=head.text_id)


def rewrite(
    history: History | Lineage, *, source_ids: Sequence[str], sha: str, place: Point
) -> Change | None:
    """Gives the memory this text, and the path of `place`. None if it has both already."""
    head = history.head
    if head is None:
        return _creation(history, source_ids, sha, place)
    if head.sha == sha and head.path == place.path:
        return None
    change = Change(memory_step(Action.UPDATE, history.memory, base_id=head.id), sha=sha)
    if head.sha != sha:
        change.step.source_ids = list(source_ids)
    if head.path != place.path:
        change.step.path_source_id = place.id
        change.target = place.path or ""
    return change


def _creation(history: History | Lineage, source_ids: Sequence[str], sha: str, place: Point) -> Change:
    last = history.points[-1]
    if not last.path:
        return held(history.memory, PATH_REDACTED)
    step = memory_step(Action.CREATE, history.memory, source_ids=list(source_ids), path_source_id=place.id)
    return Change(step, target=place.path or "", sha=sha, deletion_id=last.id)
