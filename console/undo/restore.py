"""Restores a store to what it held at a time."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from console.mirror import histories
from console.mirror.histories import History
from console.models import Store
from console.plans.draft import Draft, Invalid
from console.plans.steps import check_writable
from console.undo.changes import Change, held, removal, rewrite
from console.undo.drafting import Drafter, past_retention

TICK = timedelta(microseconds=1)
START_EXPIRED = "The start of this memory's history has expired, so what it held at that time is not known."
DELETION_UNDATED = "It is not known whether this memory was deleted before or after that time."


def valid_time(typed: str, *, in_utc: bool = False) -> datetime:
    """`in_utc` is for a field whose label says so. Elsewhere a guessed zone could be hours off."""
    try:
        time = datetime.fromisoformat(typed.strip())
        if time.tzinfo is None and not in_utc:
            raise Invalid("Give the time a zone, such as 2027-01-31T09:30Z or 2027-01-31T10:30+01:00.")
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid("Write the date and time in the form 2027-01-31T09:30Z.") from None


def plan(store_id: str, to: datetime, drafter: Drafter) -> Draft:
    drafter.catch_up([store_id])
    store = Store.objects.filter(id=store_id).first()
    if store is None and drafter.complete:
        raise Invalid("There is no store with this id.")
    steps = []
    if store:
        _check(store, to)
        since = store.memories.filter(Q(updated_at__gt=to) | Q(deleted_at__gt=to))
        ids = list(since.order_by("path", "id").values_list("id", flat=True))
        steps = drafter.steps(lambda: [c for history in histories.of(ids) if (c := _change(history, to))])
    facts = {"to": to.isoformat(), "past_retention": past_retention(to), **drafter.facts}
    return Draft("restore_store", steps, store_id, facts=facts)


def _check(store: Store, to: datetime) -> None:
    check_writable(store)
    # The API's clock may be ahead of ours.
    if to > max(timezone.now(), store.last_write_at or store.created_at):
        raise Invalid("That time is in the future.")
    if to < store.created_at and not store.versions.filter(created_at__lte=to).exists():
        raise Invalid(f"The store did not exist until {store.created_at:%Y-%m-%d %H:%M:%S} UTC.")


def _change(history: History, to: datetime) -> Change | None:
    memory, points = history.memory, history.points
    if memory.deleted_at and memory.deleted_at <= to:
        return None
    index = bisect_right(points, to, key=lambda point: point.created_at) - 1
    if index < 0:
        return removal(history) if points[0].operation == "created" else held(memory, START_EXPIRED)
    if memory.deleted_at and not memory.deleted_by and points[-1].operation != "deleted":
        return held(memory, DELETION_UNDATED)
    if doubt := history.doubt(index):
        return held(memory, doubt)
    then = points[index]
    return rewrite(history, source_ids=[then.id], sha=then.sha or "", place=then)
