"""How fast stores fill, worked back from today's count and the memories created and deleted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.models import Memory, Store, Version

RATE_DAYS = 7
_DAY = timedelta(days=1)
# What a store gets in its first hour is an import or a dream's copy, and says nothing of how it will grow.
_FIRST_FILL = timedelta(hours=1)
_WIDTH = 600
_HEIGHT = 100


@dataclass(frozen=True)
class Chart:
    """The count at the end of each day, oldest first."""

    days: list[tuple[date, int]]

    @property
    def top(self) -> int:
        return max(count for _, count in self.days)

    @property
    def points(self) -> str:
        step = _WIDTH / (len(self.days) - 1)
        scale = _HEIGHT / (self.top or 1)
        return " ".join(f"{n * step:.0f},{_HEIGHT - c * scale:.1f}" for n, (_, c) in enumerate(self.days))


def chart(store: Store) -> Chart:
    days = [timezone.localdate() - _DAY * back for back in range(RETENTION_DAYS, -1, -1)]
    ends = [timezone.make_aware(datetime.combine(day + _DAY, time())) for day in days]
    counts = [store.memory_count] * len(days)
    for sign, rows, column in _changes(Store.objects.filter(id=store.id), ends[0]):
        # Not TruncDate, which on SQLite calls Python for every row.
        later = {f"day{n}": Count(column, filter=Q(**{f"{column}__gte": end})) for n, end in enumerate(ends)}
        found = rows.aggregate(**later)
        counts = [count - sign * found[name] for count, name in zip(counts, later, strict=True)]
    return Chart([(day, max(0, count)) for day, count in zip(days, counts, strict=True)])


def daily_rates(stores: QuerySet[Store]) -> dict[str, float]:
    """Memories gained a day lately, or since the store was made. A store that gained none is left out."""
    now = timezone.now()
    net = Counter[str]()
    since = now - _DAY * RATE_DAYS
    for sign, rows, _ in _changes(stores, since):
        net.update(_signed(sign, rows))
    first_hour = (F("store__created_at"), F("store__created_at") + _FIRST_FILL)
    for sign, rows, column in _changes(stores.filter(created_at__gte=since - _FIRST_FILL), since):
        net.subtract(_signed(sign, rows.filter(**{f"{column}__range": first_hour})))
    return {
        store_id: net[store_id] / min(RATE_DAYS, max(1, (now - created_at) / _DAY))
        for store_id, created_at in stores.values_list("id", "created_at")
        if net[store_id] > 0
    }


def _changes(stores: QuerySet[Store], since: datetime) -> Iterator[tuple[int, QuerySet[Any], str]]:
    created = Version.objects.filter(store__in=stores, operation="created", created_at__gte=since)
    yield 1, created, "created_at"
    # The count drops as soon as the console deletes, before the `deleted` version is listed.
    yield -1, Memory.objects.filter(store__in=stores, deleted_at__gte=since), "deleted_at"


def _signed(sign: int, rows: QuerySet[Any]) -> dict[str, int]:
    counted = rows.values_list("store_id").annotate(count=Count("*")).order_by()
    return {name: sign * count for name, count in counted}
