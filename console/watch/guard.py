"""Stops each step that would write back what a watched erasure removed."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from django.utils import timezone

from console import audit_log
from console.models import Erasure, Step, Store
from console.plans.guards import Change, Check, Objection
from console.text import people
from console.text.fingerprints import Details
from console.watch import checking, lifetime, lookout
from console.watch.lookout import Lookout

WATCHED = "watched"
# Editors read this, so it tells neither of an erasure nor which. Compliance finds the case in the audit log.
REASON = "Compliance has asked that something in this text is not stored."


def check_watches() -> Check | None:
    if not lifetime.running().exists():
        return None
    return partial(_objection, cache(lookout.current), cache(_audit))


def _objection(
    get_lookout: Callable[[], Lookout | None], audit: Callable[[Erasure, str], None], change: Change
) -> Objection | None:
    step = change.step
    # Putting back restores what this very plan took away a moment ago.
    if step.puts_back or change.kind.erases or _is_insisted_on(change):
        return None
    if step.action in (Step.Action.CREATE, Step.Action.UPDATE):
        new, old = _versions(change)
    elif step.action in (Step.Action.CREATE_STORE, Step.Action.UPDATE_STORE):
        new, old = _stores(step)
    else:
        return None
    current = get_lookout()
    watches = current.brought_back([step.store_id], new, old, timezone.now()) if current else []
    if not watches:
        return None
    for watch in watches:
        audit(watch.erasure, step.store_id)
    return Objection(WATCHED, REASON)


def _audit(case: Erasure, store_id: str) -> None:
    audit_log.record(
        checking.ACTOR,
        "erasure",
        outcome="held a write back",
        store_id=store_id,
        target=case.id,
        reference=case.reference,
    )


def _is_insisted_on(change: Change) -> bool:
    """A person who typed the text, and was warned, may know that it is about someone else."""
    is_typed = change.kind.interactive and not change.step.source_ids
    return is_typed and bool(change.kind.plan.facts.get("insisted"))


def _versions(change: Change) -> tuple[Details, Details | None]:
    step = change.step
    old = None
    if step.action == Step.Action.UPDATE and change.base:
        old = lookout.version_details(change.base)
    new = replace(old, id="new") if old else people.Version("new", step.store_id, step.memory_id, "", "")
    if change.new.path is not None:
        new = replace(new, path=change.new.path)
    if change.new.content is not None:
        new = replace(new, content=change.new.content)
    return new, old


def _stores(step: Step) -> tuple[Details, Details | None]:
    store = Store.objects.filter(id=step.store_id).first()
    old = lookout.store_details(store) if store else None
    before = old or people.Store(step.store_id, "")
    metadata = {**before.metadata, **step.payload.get("metadata", {})}
    new = people.Store(
        step.store_id,
        step.payload.get("name", before.name),
        step.payload.get("description", before.description) or "",
        {key: value for key, value in metadata.items() if value is not None},
    )
    return new, old
