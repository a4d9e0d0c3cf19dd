"""How fast stores fill, worked back from today's count and the memories created and deleted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, DateTimeField, ExpressionWrapper, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Greatest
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
    for sign, rows, column in _changes(store, ends[0]):
        # Not TruncDate, which on SQLite calls Python for every row.
        later = {f"day{n}": Count(column, filter=Q(**{f"{column}__gte": end})) for n, end in enumerate(ends)}
        found = rows.aggregate(**later)
        counts = [count - sign * found[name] for count, name in zip(counts, later, strict=True)]
    return Chart([(day, max(0, count)) for day, count in zip(days, counts, strict=True)])


def daily_rates(stores: QuerySet[Store]) -> dict[str, float]:
    """Memories gained a day lately, or since the store was made. A store that gained none is left out."""
    now = timezone.now()
    # Worked out once for each store, as on SQLite adding to a time calls Python.
    filled_at = ExpressionWrapper(OuterRef("created_at") + _FIRST_FILL, DateTimeField())
    since = Greatest(filled_at, Value(now - _DAY * RATE_DAYS))
    created, deleted = (_count(rows) for _, rows, _ in _changes(OuterRef("id"), since))
    return {
        store_id: net / min(RATE_DAYS, max(1, (now - created_at) / _DAY))
        for store_id, created_at, net in stores.values_list("id", "created_at", created - deleted)
        if net > 0
    }


def _changes(store: Store | OuterRef, since: datetime | Greatest) -> Iterator[tuple[int, QuerySet[Any], str]]:
    yield 1, Version.objects.filter(store=store, operation="created", created_at__gte=since), "created_at"
    # The count drops as soon as the console deletes, before the `deleted` version is listed.
    yield -1, Memory.objects.filter(store=store, deleted_at__gte=since), "deleted_at"


def _count(rows: QuerySet[Any]) -> Coalesce:
    return Coalesce(Subquery(rows.values("store_id").annotate(count=Count("*")).values("count")), 0)
