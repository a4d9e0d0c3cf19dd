"""What other features may ask of undo."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from console.mirror import sessions
from console.models import Plan, Step
from console.plans.results import Result
from console.undo.facts import UNDO_SESSION


@dataclass(frozen=True)
class LastUndo:
    plan: Plan
    running: bool
    # It reached its aim, and the session has not written since.
    complete: bool


def last_undo(session_id: str) -> LastUndo | None:
    """The latest undo of the session that was applied. `undo/notice.html` shows it."""
    changed_something = Exists(Step.objects.filter(plan=OuterRef("id"), state=Step.State.DONE))
    applied = Plan.objects.filter(
        Q(cancelled=False) | changed_something, kind=UNDO_SESSION, facts__session_id=session_id
    )
    plan = applied.exclude(state=Plan.State.DRAFT).order_by("-created_at").first()
    if plan is None:
        return None
    if plan.ended_at is None:
        return LastUndo(plan, running=True, complete=False)
    written_since = sessions.writes(session_id).filter(created_at__gt=plan.ended_at).exists()
    return LastUndo(plan, running=False, complete=Result(plan).complete and not written_since)
