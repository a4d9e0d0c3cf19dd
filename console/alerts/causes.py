"""The causes that are found by looking: a store nearly full, a failing sync and unfinished work."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db.models import Count, Max
from django.urls import reverse
from django.utils import timezone

from console.alerts.kinds import Kind
from console.alerts.raising import forget, raise_alert
from console.db.transactions import write_transaction
from console.mirror import schedule
from console.models import AlertKey, Outage, Store, Trouble, Workspace
from console.plans import unfinished

FAILING_FOR = timedelta(minutes=15)
_NEARLY_FULL = 0.8
# Lower, so that a store which hovers at the limit is alerted once.
_ROOM_AGAIN = 0.7


def check_stores() -> None:
    capacity = settings.CONSOLE_STORE_CAPACITY
    tight = Store.objects.filter(archived_at=None, memory_count__gte=capacity * _ROOM_AGAIN)
    counts = dict(tight.values_list("id", "memory_count"))
    alerted = _forget_all_but(Kind.STORE_FULL, counts)
    new = [key for key, count in counts.items() if count >= capacity * _NEARLY_FULL and key not in alerted]
    if new and not schedule.is_first_sync_under_way():
        _raise_each(Kind.STORE_FULL, new, page="store_health", list_page="attention")


def check_work() -> None:
    """Work that only waits for the API is left to the alert about the sync."""
    plan_ids = list(unfinished.plans().filter(unfinished=True).values_list("id", flat=True))
    alerted = _forget_all_but(Kind.UNFINISHED, plan_ids)
    _raise_each(Kind.UNFINISHED, set(plan_ids) - alerted, page="plan", list_page="unfinished")


def _forget_all_but(kind: Kind, lasting: Iterable[str]) -> set[str]:
    """Returns the keys that had been alerted."""
    alerted = set(AlertKey.objects.filter(kind=kind).values_list("key", flat=True))
    forget(kind, alerted - set(lasting))
    return alerted


def _raise_each(kind: Kind, ids: Iterable[str], *, page: str, list_page: str) -> None:
    for key in ids:
        raise_alert(kind, key=key, link=reverse(page, args=[key]), list_link=reverse(list_page))


def check_sync() -> None:
    """One store that keeps failing must not hide a later failure of everything, so each has its own clock."""
    everything_failed_at = _last_general_failure()
    _time_trouble("everything", everything_failed_at, count=max(Store.objects.count(), 1))
    if everything_failed_at is None:
        failing = Store.objects.exclude(error="").aggregate(count=Count("*"), last=Max("tried_at"))
        _time_trouble("stores", failing["last"], count=failing["count"])


def _last_general_failure() -> datetime | None:
    outage = Outage.objects.filter(confirmed=True).first()
    if outage:
        return min(datetime.fromtimestamp(outage.next_check_at, UTC), timezone.now())
    return Workspace.get().list_failed_at


def _time_trouble(name: str, last_failure: datetime | None, *, count: int) -> None:
    """It goes by the last attempt and not by the clock, as nothing is tried while the console is stopped."""
    trouble = Trouble.objects.filter(name=name).first()
    if trouble is None:
        if last_failure:
            with write_transaction():
                Trouble.objects.get_or_create(name=name, defaults={"since": last_failure})
    elif last_failure is None:
        with write_transaction():
            Trouble.objects.filter(name=name).delete()
            forget(Kind.SYNC_FAILING, [name])
    elif last_failure - trouble.since >= FAILING_FOR:
        raise_alert(Kind.SYNC_FAILING, key=name, link=reverse("sync"), count=count)
