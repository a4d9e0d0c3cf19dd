"""Stops each step that would destroy something under a hold."""

from collections.abc import Callable
from functools import cache

from django.db.models import Q

from console.holds import coverage
from console.holds.coverage import Held
from console.models import Attachment, Step, Version
from console.plans.guards import Change, Check, Objection

LEGAL_HOLD = "legal_hold"


def check_holds() -> Check | None:
    if not coverage.places().exists():
        return None
    in_store = cache(coverage.in_store)
    return lambda change: _objection(change, in_store)


def _objection(change: Change, in_store: Callable[[str], Held]) -> Objection | None:
    step = change.step
    if step.action == Step.Action.DELETE_SESSION:
        references = _on_session(step.result_id)
        return _object(references, "This session worked on something under {}, so it is not deleted.")
    if step.action == Step.Action.DELETE_STORE:
        references = in_store(step.store_id).within(step.store_id)
        return _object(references, "This store, or a memory in it, is under {}, so it is not deleted.")
    if change.kind.erases:
        references = in_store(step.store_id).on(step.store_id, step.memory_id)
        return _object(references, "It is under {}, so it is retained as it is.")
    if step.action in (Step.Action.DELETE, Step.Action.REDACT):
        references = in_store(step.store_id).on(step.store_id, step.memory_id)
        return _object(references, "It is under {}, so it cannot be deleted or redacted.")
    return None


def _on_session(session_id: str) -> list[str]:
    """A transcript says how the text came about: in a held store that was attached, or a held memory."""
    attached = Attachment.objects.filter(session_id=session_id).values("store_id")
    written = Version.objects.filter(actor_id=session_id)
    whole_stores = Q(memory_id="") & (Q(store_id__in=attached) | Q(store_id__in=written.values("store_id")))
    held = coverage.places().filter(whole_stores | Q(memory_id__in=written.values("memory_id")))
    return sorted(set(held.values_list("hold__reference", flat=True)))


def _object(references: list[str], sentence: str) -> Objection | None:
    if not references:
        return None
    noun = "legal hold" if len(references) == 1 else "legal holds"
    return Objection(LEGAL_HOLD, sentence.format(f"{noun} {', '.join(references)}"))
