"""Which stores are due for which kind of sync."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from console import budget
from console.mirror import retention
from console.mirror.sessions import ACTIVE, LISTED_WITHIN
from console.models import Attachment, Store, StoreVisit, Workspace

OPEN_FOR = timedelta(minutes=2)
BUSY_FOR = timedelta(hours=1)
OPEN_EVERY = timedelta(seconds=10)
BUSY_EVERY = timedelta(seconds=30)
QUIET_EVERY = timedelta(minutes=5)
RECONCILE_EVERY = timedelta(days=1)
SESSIONS_EVERY = timedelta(seconds=30)
RUNNING_EVERY = timedelta(seconds=10)
# A session that has just worked often goes on, for too short a time to be seen running.
MAY_RESUME_FOR = timedelta(minutes=10)
# A program that wrote with an API key within this time is likely to write again.
LIKELY_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(seconds=30)

_SYNCED = Q(heads_synced=True, history_synced=True)
_BATCH = 8
# Of the idle budget, for reading the stores of running sessions again and again.
_SHARE_FOR_RUNNING = 0.65
# So many of the stores that running sessions share keep their pace, however many others there are.
_MOST_SHARED = 5
_LONGEST_POLL_PAUSE = timedelta(minutes=10)


def list_is_due(workspace: Workspace) -> bool:
    now = timezone.now()
    last_try = workspace.list_failed_at or workspace.listed_at or now
    # A last try in the future was timed by a fast clock, and so was the next.
    return workspace.list_due_at <= now or last_try > now


def sessions_are_due(workspace: Workspace) -> bool:
    return _has_come(workspace.sessions_due_at)


def running_are_due(workspace: Workspace) -> bool:
    return workspace.running_due_at is None or _has_come(workspace.running_due_at)


def next_poll(every: timedelta, *, calls: int) -> datetime:
    """A poll of so many calls comes less often, if it would take over a tenth of the idle budget."""
    affordable = timedelta(minutes=calls * 10 / budget.per_minute("idle"))
    return timezone.now() + min(max(every, affordable), _LONGEST_POLL_PAUSE)


def _has_come(due_at: datetime) -> bool:
    """True also of a time so far ahead that a fast clock must have set it."""
    now = timezone.now()
    return not now < due_at <= now + _LONGEST_POLL_PAUSE


def _last(period: timedelta) -> tuple[datetime, datetime]:
    """The range up to now. It leaves out the future, where a fast clock may have put a time."""
    now = timezone.now()
    return now - period, now


def note_open(store_id: str) -> None:
    now = timezone.now()
    if not StoreVisit.objects.filter(store_id=store_id, at__range=_last(OPEN_FOR / 4)).exists():
        StoreVisit.objects.bulk_create(
            [StoreVisit(store_id, now)],
            update_conflicts=True,
            update_fields=["at"],
            unique_fields=["store_id"],
        )


def _open() -> Q:
    recent = StoreVisit.objects.filter(at__gt=timezone.now() - OPEN_FOR)
    return Q(id__in=list(recent.values_list("store_id", flat=True)))


def _ready() -> QuerySet[Store]:
    return Store.objects.filter(Q(error="") | ~Q(tried_at__range=_last(RETRY_AFTER)))


def is_first_sync_under_way() -> bool:
    """A store whose first sync keeps failing does not count."""
    return Store.objects.filter(error="").exclude(_SYNCED).exists()


def first_syncs() -> Iterator[Store]:
    """Unfinished stores, each once. It looks again as it goes, so a store that is opened goes next."""
    waiting = _ready().exclude(_SYNCED)
    todo = dict.fromkeys(retention.in_sync_order(waiting).reverse().values_list("id", flat=True))
    while todo:
        opened = waiting.filter(_open()).values_list("id", flat=True)
        first = next(reversed(todo))
        store_id = next((store_id for store_id in opened if store_id in todo), first)
        del todo[store_id]
        yield from list(waiting.filter(id=store_id))


def session_stores() -> list[Store]:
    """A small batch of the stores that a session may have written to, the latest news first.

    Each is read at the first sign of a session, at intervals while that goes on, and a last time once a
    late version would be listed.
    """
    now = timezone.now()
    stores = _ready().filter(_SYNCED, session_at__range=_last(BUSY_FOR))
    at_work = stores.filter(session_at__gt=now - 2 * RUNNING_EVERY).count()
    affordable = timedelta(minutes=at_work / (_SHARE_FOR_RUNNING * budget.per_minute("idle")))
    just_read = Q(caught_up_at__range=_last(max(BUSY_EVERY, affordable)))
    unread = Q(caught_up_at=None) | Q(caught_up_at__lt=F("session_at"))
    last_look = Q(session_at__lte=now - LISTED_WITHIN, caught_up_at__lt=F("session_at") + LISTED_WITHIN)
    due = stores.filter((unread & ~just_read) | last_look)
    batch = list(due.order_by("-session_at", F("caught_up_at").asc(nulls_first=True))[:_BATCH])
    if affordable <= BUSY_EVERY:
        return batch
    shared = stores.filter(unread, id__in=_most_shared()).exclude(caught_up_at__range=_last(BUSY_EVERY))
    return list(dict.fromkeys([*shared, *batch]))[:_BATCH]


def _most_shared() -> list[str]:
    """The ids of the stores that the most running sessions can write to."""
    writable = Attachment.objects.filter(session__status__in=ACTIVE).exclude(access="read_only")
    shared = writable.values("store_id").annotate(writers=Count("*")).filter(writers__gt=1)
    return [row["store_id"] for row in shared.order_by("-writers", "store_id")[:_MOST_SHARED]]


def catch_ups() -> list[Store]:
    """A small batch: open stores, then those likely to be written to, with room always left for the rest."""
    now = timezone.now()
    busy = Q(last_write_at__gt=now - BUSY_FOR) | Q(session_at__gt=now - MAY_RESUME_FOR)
    # Until their last look, they are read as `session_stores`.
    busy &= ~Q(session_at__range=_last(LISTED_WITHIN))
    # No session was seen at the last write, so nothing will announce the next: an API key or a dream made it.
    unannounced = Q(session_at=None) | Q(last_write_at__gt=F("session_at") + LISTED_WITHIN)
    stores = _ready().filter(_SYNCED).order_by(F("caught_up_at").asc(nulls_first=True))
    batch: dict[str, Store] = {}
    for which, every, up_to in (
        (_open(), OPEN_EVERY, _BATCH - 2),
        (busy & unannounced, BUSY_EVERY, _BATCH - 5),
        (unannounced & Q(last_write_at__gt=now - LIKELY_FOR), QUIET_EVERY, _BATCH - 3),
        (busy, BUSY_EVERY, _BATCH - 2),
        (Q(), QUIET_EVERY, _BATCH),
    ):
        due = stores.filter(which).exclude(caught_up_at__range=_last(every)).exclude(id__in=list(batch))
        batch |= {store.id: store for store in due[: max(up_to - len(batch), 0)]}
    return list(batch.values())


def reconciles() -> list[Store]:
    due = _ready().filter(_SYNCED).exclude(reconciled_at__range=_last(RECONCILE_EVERY))
    return list(due.order_by(F("reconciled_at").asc(nulls_first=True))[:1])
