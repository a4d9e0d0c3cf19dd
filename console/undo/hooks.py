"""What this feature registers with the core."""

from datetime import datetime
from typing import Any

from console.api.client import Reader
from console.budget import Priority
from console.models import Session, Store
from console.plans import kinds
from console.plans.draft import Draft
from console.plans.kinds import PlanKind, ReadBack
from console.undo import read_back, restore, session
from console.undo.drafting import Drafter
from console.undo.facts import RESTORE_STORE, UNDO_SESSION, ReadingFacts, RestoreFacts, SessionFacts

_UNREAD_SHOWN = 20


@kinds.register
class UndoSession(PlanKind[SessionFacts]):
    name = UNDO_SESSION
    label = "Undo of a session"
    template = "undo/session_plan.html"

    @property
    def plans_again(self) -> bool:
        return True

    def context(self) -> dict[str, Any]:
        return {
            "session": Session.objects.filter(id=self.facts["session_id"]).first(),
            "unread": _unread(self.facts),
        }

    def read_back(self, api: Reader) -> ReadBack:
        return ReadBack(read_back.after_undo(self.plan, self.facts, api))

    def plan_again(self) -> Draft:
        return session.plan(self.facts["session_id"], Drafter(Priority.PAGE))


@kinds.register
class RestoreStore(PlanKind[RestoreFacts]):
    name = RESTORE_STORE
    label = "Restore"
    template = "undo/restore_plan.html"

    @property
    def plans_again(self) -> bool:
        return True

    @property
    def _time(self) -> datetime:
        return datetime.fromisoformat(self.facts["to"])

    def context(self) -> dict[str, Any]:
        return {"unread": _unread(self.facts)}

    def read_back(self, api: Reader) -> ReadBack:
        return ReadBack(read_back.after_restore(self.plan, self._time, api))

    def plan_again(self) -> Draft:
        return restore.plan(self.plan.store_id, self._time, Drafter(Priority.PAGE))


def _unread(facts: ReadingFacts) -> list[tuple[str, str, str]]:
    """The id and name of each store that could not be read, and why."""
    shown = list(facts["unread"])[:_UNREAD_SHOWN]
    names = dict(Store.objects.filter(id__in=shown).values_list("id", "name"))
    return [(store_id, names.get(store_id, store_id), facts["unread"][store_id]) for store_id in shown]
