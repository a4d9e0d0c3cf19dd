"""After an undo or a restore, reads the stores again and works out afresh what would still have to change."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime

from console.api.client import Reader
from console.mirror import coverage, live
from console.models import Leftover, Memory, Plan, Session, Step, Store, Version
from console.plans import catching_up
from console.thread_pool import batches
from console.undo import drafting, lines, restore, session
from console.undo.changes import Action, Change
from console.undo.facts import SessionFacts
from console.undo.path_conflicts import parking_path

STILL_WRITTEN = "It holds a change by the session, or a copy of one, that this preview did not have."
WRITTEN_SINCE = "It was changed after the preview, so it is not as it was at that time."
LINES_ARE_BACK = "It was written again just after the undo, and the session's lines are back in it."
PARKED = "It was moved aside to free its path, and is still there. Retry gives it its proper path."
UNLISTED = "The stores could not be listed, so the session may have written to one that was not read."
NOT_IN_PLAN = "This store could not be read for the preview, so the session's writes to it may remain."
WRITES_EXPIRED = "The session is over 30 days old. Writes that may have expired cannot be found, and stay."
DELETIONS_EXPIRED = "That time is over 30 days ago. A memory deleted since may have expired without trace."


def after_undo(plan: Plan, facts: SessionFacts, api: Reader) -> list[Leftover]:
    if plan.cancelled:
        return _parked(plan)
    session_id = facts["session_id"]
    found = Session.objects.filter(id=session_id).first() or Session(id=session_id)
    store_ids = session.store_ids(found)
    leftovers = _catch_up(plan, store_ids, api)
    leftovers += _never_read(found, facts, read=store_ids)
    unread = {leftover.store_id for leftover in leftovers}
    leftovers += _still_to_change(plan, session.SessionUndo(session_id).changes, unread, STILL_WRITTEN)
    if facts["past_retention"]:
        leftovers.append(Leftover(reason=WRITES_EXPIRED))
    return [*leftovers, *_lines_written_back(plan), *_parked(plan)]


def after_restore(plan: Plan, to: datetime, api: Reader) -> list[Leftover]:
    if plan.cancelled:
        return _parked(plan)
    if not Store.objects.filter(id=plan.store_id).exists():
        return [Leftover(store_id=plan.store_id, reason=catching_up.UNREAD)]
    leftovers = _catch_up(plan, [plan.store_id], api)
    if not leftovers:
        leftovers = _still_to_change(plan, lambda: restore.changes(plan.store_id, to), (), WRITTEN_SINCE)
    if drafting.past_retention(to):
        leftovers.append(Leftover(store_id=plan.store_id, reason=DELETIONS_EXPIRED))
    return [*leftovers, *_parked(plan)]


def _catch_up(plan: Plan, store_ids: Collection[str], api: Reader) -> list[Leftover]:
    """Versions can be listed late, so heads are read too unless the plan's own writes are listed."""
    unread = catching_up.catch_up(plan, store_ids)
    written = set(plan.steps.filter(state=Step.State.DONE).values_list("store_id", flat=True))
    readable = set(store_ids) - {leftover.store_id for leftover in unread}
    keeps_up = written and all(catching_up.writes_are_listed(plan, key) for key in written & readable)
    if keeps_up:
        return unread
    unread += catching_up.catch_up(plan, readable, heads=True)
    # A head does not say who wrote it.
    live.checked(Version.objects.filter(store_id__in=readable, listed=False, written_by=""), api)
    return unread


def _never_read(found: Session, facts: SessionFacts, *, read: set[str]) -> Iterator[Leftover]:
    """The stores that the session may have written to, and that the mirror knows too little of."""
    unread = set(facts["unread"]) - set(Store.objects.values_list("id", flat=True))
    if not session.stores_are_known(found):
        unread |= set(Store.objects.filter(coverage.MISSING).values_list("id", flat=True)) - read
        if coverage.of().list_error:
            yield Leftover(reason=UNLISTED)
    for store_id in sorted(unread):
        yield Leftover(store_id=store_id, reason=NOT_IN_PLAN)


def _still_to_change(
    plan: Plan, work_out: Callable[[], Sequence[Change]], unread: Collection[str], reason: str
) -> list[Leftover]:
    """Leaves out the memories whose steps did not succeed, as those are reported anyway."""
    reported = set(plan.steps.exclude(state=Step.State.DONE).values_list("memory_id", flat=True))
    reported.update(plan.steps.exclude(puts_back=None).values_list("result_id", flat=True))
    found = {
        step.memory_id: Leftover(store_id=step.store_id, memory_id=step.memory_id, reason=reason)
        for step in drafting.arrange(work_out(), unread)
        if step.memory_id not in reported and step.store_id not in unread
    }
    return list(found.values())


def _lines_written_back(plan: Plan) -> Iterator[Leftover]:
    """An agent that read the file before the undo can write its stale copy over it."""
    edits = plan.steps.filter(state=Step.State.DONE, action=Action.UPDATE, puts_back=None)
    for batch in batches(edits.values_list("memory_id", "base_id", "result_version_id")):
        memories = Memory.objects.filter(id__in=[row[0] for row in batch], deleted_at=None).in_bulk()
        for memory_id, base_id, result_id in batch:
            memory = memories.get(memory_id)
            if memory and memory.head_id != result_id and _are_back(base_id, result_id, memory.head_id or ""):
                yield Leftover(store_id=memory.store_id, memory_id=memory_id, reason=LINES_ARE_BACK)


def _are_back(*version_ids: str) -> bool:
    texts = dict(Version.objects.filter(id__in=version_ids).values_list("id", "text__content"))
    before, undone, now = (lines.count(texts.get(key) or "") for key in version_ids)
    return bool((before - undone) & (now - undone))


def _parked(plan: Plan) -> list[Leftover]:
    grouped = plan.steps.exclude(group="").values("memory_id")
    memories = Memory.objects.filter(id__in=grouped, deleted_at=None)
    return [
        Leftover(store_id=store_id, memory_id=memory_id, reason=PARKED)
        for store_id, memory_id, path in memories.values_list("store_id", "id", "path")
        if path == parking_path(memory_id)
    ]
