"""Stops each step that would destroy something under a hold."""

from collections.abc import Callable
from functools import cache

from console.holds import coverage
from console.holds.coverage import Held
from console.models import Step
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
        references = coverage.on_session(step.result_id)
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


def _object(references: list[str], sentence: str) -> Objection | None:
    if not references:
        return None
    return Objection(LEGAL_HOLD, sentence.format(coverage.named(references)))
