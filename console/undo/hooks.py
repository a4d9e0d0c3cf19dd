"""What this feature registers with the core."""

from typing import Any

from console.models import Session, Store
from console.plans import kinds
from console.plans.kinds import PlanKind


@kinds.register
class UndoSession(PlanKind[dict[str, Any]]):
    name = "undo_session"
    label = "Undo of a session"
    template = "undo/session_plan.html"

    def context(self) -> dict[str, Any]:
        return {"session": Session.objects.filter(id=self.facts["session_id"]).first(), **_unread(self.facts)}


@kinds.register
class RestoreStore(PlanKind[dict[str, Any]]):
    name = "restore_store"
    label = "Restore"
    template = "undo/restore_plan.html"

    def context(self) -> dict[str, Any]:
        return _unread(self.facts)


def _unread(facts: dict[str, Any]) -> dict[str, Any]:
    return {"unread_stores": Store.objects.in_bulk(list(facts["unread"])[:20])}
