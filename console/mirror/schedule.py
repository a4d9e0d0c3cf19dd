"""Which stores are due for which kind of sync."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from console.mirror.sessions import ACTIVE
from console.models import Attachment, Store, StoreVisit, Workspace

OPEN_FOR = timedelta(minutes=2)
BUSY_FOR = timedelta(hours=1)
OPEN_EVERY = timedelta(seconds=10)
BUSY_EVERY = timedelta(seconds=30)
QUIET_EVERY = timedelta(minutes=5)
RECONCILE_EVERY = timedelta(days=1)
SESSIONS_EVERY = timedelta(seconds=60)
RETRY_AFTER = timedelta(seconds=30)

_SYNCED = Q(heads_synced=True, history_synced=True)
_BATCH = 8


def list_is_due(workspace: Workspace) -> bool:
    now = timezone.now()
    last_try = workspace.list_failed_at or workspace.listed_at or now
    # A last try in the future was timed by a fast clock, and so was the next.
    return workspace.list_due_at <= now or last_try > now


def sessions_are_due(workspace: Workspace) -> bool:
    now = timezone.now()
    return not now < workspace.sessions_due_at <= now + SESSIONS_EVERY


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


def first_syncs() -> Iterator[Store]:
    """Unfinished stores, each once. It looks again as it goes, so a store that is opened goes next."""
    waiting = _ready().exclude(_SYNCED)
    todo = dict.fromkeys(waiting.order_by("created_at").values_list("id", flat=True))
    while todo:
        opened = waiting.filter(_open()).values_list("id", flat=True)
        newest = next(reversed(todo))
        store_id = next((store_id for store_id in opened if store_id in todo), newest)
        del todo[store_id]
        yield from list(waiting.filter(id=store_id))


def catch_ups() -> list[Store]:
    """A small batch: open stores, then busy ones, with room always left for the quiet ones."""
    now = timezone.now()
    running = Attachment.objects.filter(session__status__in=ACTIVE).values("store_id")
    busy = Q(last_write_at__gt=now - BUSY_FOR) | Q(id__in=running)
    stores = _ready().filter(_SYNCED).order_by(F("caught_up_at").asc(nulls_first=True))
    batch: dict[str, Store] = {}
    for which, every, up_to in (
        (_open(), OPEN_EVERY, _BATCH - 2),
        (busy, BUSY_EVERY, _BATCH - 2),
        (Q(), QUIET_EVERY, _BATCH),
    ):
        due = stores.filter(which).exclude(caught_up_at__range=_last(every)).exclude(id__in=list(batch))
        batch |= {store.id: store for store in due[: up_to - len(batch)]}
    return list(batch.values())


def reconciles() -> list[Store]:
    due = _ready().filter(_SYNCED).exclude(reconciled_at__range=_last(RECONCILE_EVERY))
    return list(due.order_by(F("reconciled_at").asc(nulls_first=True))[:1])
