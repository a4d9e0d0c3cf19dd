"""Which stores need looking after, and why."""

import math
import re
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

_PERSON = (
    r"(?:end[ _-]?)?(?:user|customer|client|patient|member|contact|person|guest|travell?er|passenger"
    r"|subscriber|shopper|caller|student|learner|employee|candidate|applicant|player|policyholder)"
)
_PERSON_KEY = re.compile(rf"{_PERSON}[ _-]?(?:id|email|name)?", re.IGNORECASE)
_PERSON_NAME = re.compile(rf"{_PERSON}[ _:#-]+\S*[\d@]\S*", re.IGNORECASE)


@dataclass(frozen=True)
class Condition:
    """`rate` is in memories a day, and `writers` counts recent sessions attached `read_write`."""

    store_id: str
    count: int
    rate: float
    writers: int
    # It is one person's store, where every conversation is a session that is meant to write.
    personal: bool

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
        if not self.rate or room <= 0:
            return None
        return math.ceil(room / self.rate)

    @property
    def filling(self) -> bool:
        return self.days_left is not None and self.days_left <= SOON_DAYS

    @property
    def many_writers(self) -> bool:
        return self.writers >= MANY_WRITERS and not self.personal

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
    rates = growth.daily_rates(Store.objects.filter(id=store.id, archived_at=None))
    writers = _writing().filter(store=store).count()
    return Condition(store.id, store.memory_count, rates.get(store.id, 0), writers, _is_personal(store))


def at_risk() -> list[Condition]:
    """The most urgent first."""
    capacity = settings.CONSOLE_STORE_CAPACITY
    active = Store.objects.filter(archived_at=None)
    # A store cannot have gained more in a day than it holds, so a smaller one is not filling soon.
    rates = growth.daily_rates(active.filter(memory_count__gte=capacity // (SOON_DAYS + 1)))
    writers = _by_store(_writing())
    busy = [store_id for store_id, count in writers.items() if count >= MANY_WRITERS]
    named = active.only("name", "metadata").in_bulk(busy)
    personal = {store_id for store_id, store in named.items() if _is_personal(store)}
    crowded = min(OLDER_CAPACITY, capacity * WARNING_SHARE)
    found = [
        Condition(store_id, count, rates.get(store_id, 0), writers[store_id], store_id in personal)
        for store_id, count in active.order_by("id").values_list("id", "memory_count")
        if count >= crowded or store_id in rates or store_id in named
    ]
    flagged = [each for each in found if any(each.flags)]
    return sorted(flagged, key=lambda each: (each.flags, each.count), reverse=True)


def cluttered() -> list[Clutter]:
    archived = Store.objects.exclude(archived_at=None)
    live = Memory.objects.filter(deleted_at=None).exclude(store__in=archived)
    spares = duplicates.spare_counts(live)
    by_store = live.filter(_is_large() | _is_stale()).values_list("store_id").order_by()
    rows = by_store.annotate(large=Count("size", filter=_is_large()), stale=Count("id", filter=_is_stale()))
    found = [Clutter(spares.pop(key, 0), large, stale, key) for key, large, stale in rows]
    found += [Clutter(count, 0, 0, key) for key, count in spares.items()]
    return sorted(found, reverse=True)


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


def _is_personal(store: Store) -> bool:
    """Whether its metadata has a key such as `user_id`, or its name is like `user_90eb`."""
    return bool(_PERSON_NAME.fullmatch(store.name)) or any(map(_PERSON_KEY.fullmatch, store.metadata))


def _is_large() -> Q:
    return Q(size__gte=LARGE_BYTES)


def _is_stale() -> Q:
    return Q(updated_at__lt=timezone.now() - timedelta(days=STALE_DAYS))


def _writing() -> QuerySet[Attachment]:
    since = timezone.now() - timedelta(days=RETENTION_DAYS)
    return Attachment.objects.filter(access="read_write", session__created_at__gte=since)


def _by_store(rows: QuerySet[Any]) -> Counter[str]:
    return Counter(dict(rows.values_list("store_id").annotate(count=Count("*")).order_by()))
