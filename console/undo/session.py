"""Undoes what a session wrote, across stores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Max

from console import budget
from console.mirror import histories, sessions
from console.mirror.histories import History
from console.models import Attachment, Memory, Session, Step, Version
from console.plans.draft import Draft, Invalid
from console.thread_pool import batches
from console.undo import revert_session
from console.undo.changes import Action, Change, held
from console.undo.drafting import Drafter, past_retention

KIND = "undo_session"
COPIED = "This memory was created from a deleted one that the session wrote to, so it needs a look."


def plan(session_id: str, drafter: Drafter) -> Draft:
    session, error = sessions.look_up(session_id, budget.get_client(drafter.priority))
    _catch_up(session, drafter)
    written = sessions.writes(session_id).values_list("memory_id").annotate(last=Max("created_at"))
    memory_ids = [memory_id for memory_id, _ in written.order_by("-last", "memory_id")]
    if not memory_ids and not session.created_at and drafter.complete:
        raise error or Invalid("There is no session with this id, and no version that it wrote.")
    earlier = _earlier_steps(session_id)
    steps = drafter.steps(lambda: list(_changes(session_id, memory_ids, earlier)))
    began = session.created_at or min(sessions.first_writes(session_id).values(), default=None)
    facts = {
        "session_id": session_id,
        "can_write": sessions.can_write(session),
        "running": session.status in sessions.ACTIVE,
        "status_unknown": error is not None,
        "past_retention": began is not None and past_retention(began),
        "settled": len(set(memory_ids) - {step.memory_id for step in steps}),
    }
    return Draft(KIND, steps, facts=facts | drafter.facts)


def _catch_up(session: Session, drafter: Drafter) -> None:
    written = set(sessions.writes(session.id).values_list("store_id", flat=True).distinct())
    if session.created_at and Attachment.objects.filter(session_id=session.id).exists():
        drafter.catch_up(written | sessions.writable_stores(session))
    else:
        drafter.catch_up_all(written)


def _earlier_steps(session_id: str) -> dict[str, list[Step]]:
    """What earlier undos of this session did, by memory. Moving a memory out of the way undid nothing."""
    done = Step.objects.filter(plan__kind=KIND, plan__facts__session_id=session_id, state=Step.State.DONE)
    found = defaultdict(list)
    for step in done:
        if step.source_ids or step.path_source_id:
            found[step.memory_id].append(step)
    return found


def _changes(session_id: str, memory_ids: list[str], earlier: dict[str, list[Step]]) -> Iterator[Change]:
    traceless = set(memory_ids)
    for history in histories.of(memory_ids):
        if own := {at for at, point in enumerate(history.points) if point.actor_id == session_id}:
            traceless.remove(history.memory.id)
            undone = _undone_until(history, min(own), earlier.get(history.memory.id, ()))
            left = {at for at in own if at > undone}
            if change := revert_session.change(history, left):
                yield change
            elif left and history.memory.deleted_at:
                yield from (held(copy, COPIED) for copy in _copies(history, min(left), session_id))
    for batch in batches(traceless):
        for memory in Memory.objects.filter(id__in=batch, deleted_at=None):
            yield held(memory, revert_session.OWN_EXPIRED)


def _copies(history: History, first: int, session_id: str) -> list[Memory]:
    """A deleted memory that is brought back has a new id, and a history that does not name the session."""
    earlier = {point.text_id for point in history.points[:first]}
    touched = {point.text_id for point in history.points[first:] if point.text_id} - earlier
    starts = Version.objects.filter(text_id__in=touched, size__gt=0).exclude(actor_id=session_id)
    return [
        version.memory
        for version in starts.select_related("memory")
        if (version.operation, version.store_id) == ("created", history.memory.store_id)
        and version.created_at > history.points[first].created_at
        and not version.memory.deleted_at
    ]


def _undone_until(history: History, first: int, steps: Sequence[Step]) -> int:
    """The last place in the history that an earlier undo covered, unless someone rolled that undo back."""
    places, until = {point.id: at for at, point in enumerate(history.points)}, -1
    for step in steps:
        if step.action == Action.CREATE:
            return len(history.points)
        if (at := places.get(step.result_version_id)) is not None:
            states = [point.sha if step.source_ids else point.path for point in history.points]
            undone = set(states[first:at]) - {states[at], None}
            if undone.isdisjoint(states[at:]):
                until = max(until, at)
    return until
