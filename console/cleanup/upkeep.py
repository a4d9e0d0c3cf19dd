"""Which stores need looking after, and why."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.cleanup import duplicates, growth
from console.mirror import tree
from console.models import Attachment, Memory, Store

OLDER_CAPACITY = 2000
WARNING_SHARE = 0.8
SOON_DAYS = 30
MANY_WRITERS = 10
LARGE_BYTES = 20_000
STALE_DAYS = 90
BYTES_PER_TOKEN = 4


@dataclass(frozen=True)
class Condition:
    """`rate` is in memories a day, and `writers` counts recent sessions attached `read_write`."""

    store_id: str
    count: int
    rate: float
    writers: int

    @property
    def percent(self) -> int:
        return int(100 * self.count // settings.CONSOLE_STORE_CAPACITY)

    @property
    def full(self) -> bool:
        return self.percent >= 100

    @property
    def maybe_full(self) -> bool:
        return self.count == OLDER_CAPACITY and not self.full

    @property
    def nearly_full(self) -> bool:
        return self.percent >= 100 * WARNING_SHARE and not self.full

    @property
    def days_left(self) -> int | None:
        room = settings.CONSOLE_STORE_CAPACITY - self.count
        return math.ceil(room / self.rate) if self.rate and room > 0 else None

    @property
    def filling(self) -> bool:
        return self.days_left is not None and self.days_left <= SOON_DAYS

    @property
    def many_writers(self) -> bool:
        return self.writers >= MANY_WRITERS

    @property
    def flags(self) -> tuple[bool, ...]:
        """The most urgent first."""
        return self.full, self.maybe_full, self.nearly_full, self.filling, self.many_writers


class Clutter(NamedTuple):
    spares: int
    large: int
    stale: int
    store_id: str


def condition(store: Store) -> Condition:
    only = Store.objects.filter(id=store.id)
    rate = 0 if store.archived_at else growth.daily_rates(only).get(store.id, 0)
    return Condition(store.id, store.memory_count, rate, _writing().filter(store=store).count())


def at_risk() -> list[Condition]:
    active = Store.objects.filter(archived_at=None)
    # A store cannot have gained more in a day than it holds, so a smaller one is not filling soon.
    rates = growth.daily_rates(
        active.filter(memory_count__gte=settings.CONSOLE_STORE_CAPACITY // (SOON_DAYS + 1))
    )
    writers = _by_store(_writing())
    found = (
        Condition(store_id, count, rates.get(store_id, 0), writers[store_id])
        for store_id, count in active.order_by("id").values_list("id", "memory_count")
        if count >= min(OLDER_CAPACITY, settings.CONSOLE_STORE_CAPACITY * WARNING_SHARE)
        or store_id in rates
        or writers[store_id] >= MANY_WRITERS
    )
    return sorted((c for c in found if any(c.flags)), key=lambda c: (c.flags, c.count), reverse=True)


def cluttered() -> list[Clutter]:
    archived = Store.objects.exclude(archived_at=None)
    live = Memory.objects.filter(deleted_at=None).exclude(store__in=archived)
    spares = duplicates.spare_counts(live)
    large, stale = (_by_store(live.filter(test)) for test in (_is_large(), _is_stale()))
    return sorted((Clutter(spares[s], large[s], stale[s], s) for s in spares | large | stale), reverse=True)


def totals(store_id: str) -> dict[str, int]:
    return tree.live(store_id).aggregate(
        bytes=Sum("size", default=0),
        large=Count("size", filter=_is_large()),
        stale=Count("updated_at", filter=_is_stale()),
    )


def large(store_id: str) -> QuerySet[Memory]:
    return tree.live(store_id).filter(_is_large()).order_by("-size", "id")


def stale(store_id: str) -> QuerySet[Memory]:
    return tree.live(store_id).filter(_is_stale()).order_by("updated_at", "id")


def tokens(size: int) -> int:
    """Rounded to two figures, as it is only a rule of thumb."""
    return int(float(f"{size / BYTES_PER_TOKEN:.2g}"))


def _is_large() -> Q:
    return Q(size__gte=LARGE_BYTES)


def _is_stale() -> Q:
    return Q(updated_at__lt=timezone.now() - timedelta(days=STALE_DAYS))


def _writing() -> QuerySet[Attachment]:
    since = timezone.now() - timedelta(days=RETENTION_DAYS)
    return Attachment.objects.filter(access="read_write", session__created_at__gte=since)


def _by_store(rows: QuerySet[Any]) -> Counter[str]:
    return Counter(dict(rows.values_list("store_id").annotate(count=Count("*")).order_by()))
