"""Which sessions in a list have been undone."""

from collections.abc import Sequence

from console.models import Plan
from console.undo import services as undo


def last_undos(session_ids: Sequence[str]) -> dict[str, undo.LastUndo]:
    """By session id. One query finds the few that are worth asking about."""
    plans = Plan.objects.filter(kind="undo_session", facts__session_id__in=session_ids)
    found = {}
    for session_id in {facts["session_id"] for facts in plans.values_list("facts", flat=True)}:
        last = undo.last_undo(session_id)
        if last:
            found[session_id] = last
    return found
