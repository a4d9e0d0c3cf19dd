"""Restores a store to what it held at a time."""

from bisect import bisect_right
from datetime import UTC, datetime, tzinfo

from django.db.models import Q
from django.utils import timezone

from console.mirror import histories
from console.mirror.histories import History
from console.models import Memory, Store
from console.plans.draft import Draft, Invalid
from console.plans.steps import check_writable
from console.undo.changes import Change, held, last_text_id, removal, rewrite
from console.undo.drafting import Drafter, past_retention
from console.undo.facts import RESTORE_STORE, RestoreFacts
from console.web import time_zones

START_EXPIRED = "The start of this memory's history has expired, so what it held at that time is not known."
DELETION_UNDATED = "It is not known whether this memory was deleted before or after that time."


def valid_time(typed: str, zone: tzinfo | None = None) -> datetime:
    """`zone` is for a field whose label names it. Elsewhere a guessed zone could be hours off."""
    try:
        time = datetime.fromisoformat(typed.strip())
        if time.tzinfo is None:
            time = _in_zone(time, zone)
        return time.astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid("Write the date and time in the form 2027-01-31T09:30Z.") from None


def _in_zone(time: datetime, zone: tzinfo | None) -> datetime:
    if zone is None:
        raise Invalid("Give the time a zone, such as 2027-01-31T09:30Z or 2027-01-31T10:30+01:00.")
    time = time.replace(tzinfo=zone)
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        raise Invalid(
            "The clocks changed then, so that time came twice or not at all. "
            "Give an earlier time, or choose a change from the list."
        )
    return time


def plan(store_id: str, to: datetime, drafter: Drafter) -> Draft:
    drafter.catch_up([store_id])
    store = Store.objects.filter(id=store_id).first()
    if store is None and drafter.outcome.complete:
        raise Invalid("There is no store with this id.")
    steps = []
    if store:
        _check(store, to)
        steps = drafter.steps(lambda: changes(store_id, to))
    facts: RestoreFacts = {**drafter.facts, "to": to.isoformat(), "past_retention": past_retention(to)}
    return Draft(RESTORE_STORE, steps, store_id, facts=facts, subject=store_id)


def changes(store_id: str, to: datetime) -> list[Change]:
    """Works out from the mirror where the store differs from what it was."""
    written_since = Memory.objects.filter(Q(updated_at__gt=to) | Q(deleted_at__gt=to), store_id=store_id)
    memory_ids = list(written_since.order_by("path", "id").values_list("id", flat=True))
    found = (_change(history, to) for history in histories.of(memory_ids))
    return [change for change in found if change]


def _check(store: Store, to: datetime) -> None:
    check_writable(store)
    # The API's clock may be ahead of ours.
    if to > max(timezone.now(), store.last_write_at or store.created_at):
        raise Invalid("That time is in the future.")
    if to < store.created_at and not store.versions.filter(created_at__lte=to).exists():
        raise Invalid(f"The store did not exist until {time_zones.exact(store.created_at)}.")


def _change(history: History, to: datetime) -> Change | None:
    memory = history.memory
    points = history.points
    if memory.deleted_at and memory.deleted_at <= to:
        return None
    index = bisect_right(points, to, key=lambda point: point.created_at) - 1
    if index < 0:
        if points[0].operation == "created":
            return removal(history)
        return held(memory, START_EXPIRED)
    then = points[index]
    change: Change | None
    if memory.deleted_at and not memory.deleted_by and points[-1].operation != "deleted":
        change = held(memory, DELETION_UNDATED)
    elif doubt := history.doubt(index):
        change = held(memory, doubt)
    else:
        change = rewrite(history, source_ids=[then.id], sha=then.sha or "", place=then)
    if change:
        if history.head:
            change.head_text_id = history.head.text_id
        change.edits = [(change.head_text_id, last_text_id(points[: index + 1]))]
    return change
