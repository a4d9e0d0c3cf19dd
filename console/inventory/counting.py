"""Counts one kind of finding in current versions and in history. No count is stored."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.findings import services as findings
from console.models import Finding, Version
from console.models.findings import KINDS, Action

_CHART_WIDTH = 120
_CHART_HEIGHT = 30


class _Holder(NamedTuple):
    """A version whose text or path has a finding."""

    store_id: str
    memory_id: str
    id: str
    text_id: int | None
    path_text_id: int
    created_at: datetime
    replaced_at: datetime | None
    head_id: str | None
    deleted_at: datetime | None

    @property
    def is_current(self) -> bool:
        return self.id == self.head_id and self.deleted_at is None


@dataclass
class Tally:
    text_ids: set[int | None] = field(default_factory=set)
    memory_ids: set[str] = field(default_factory=set)
    store_ids: set[str] = field(default_factory=set)
    oldest: _Holder | None = None
    values: set[str] = field(default_factory=set)

    def add(self, holder: _Holder) -> None:
        self.text_ids.update((holder.text_id, holder.path_text_id))
        self.memory_ids.add(holder.memory_id)
        self.store_ids.add(holder.store_id)
        if self.oldest is None or holder.created_at < self.oldest.created_at:
            self.oldest = holder


@dataclass(frozen=True)
class Holding:
    kind: str
    current: Tally
    # Replaced versions, and those of deleted memories.
    history: Tally
    expected: int
    # How many values agents could read at the end of each day, oldest first.
    trend: list[tuple[date, int]]

    @property
    def label(self) -> str:
        return KINDS[self.kind]

    @property
    def only_in_history(self) -> int:
        return len(self.history.values - self.current.values)

    @property
    def oldest(self) -> _Holder | None:
        holders = filter(None, (self.current.oldest, self.history.oldest))
        return min(holders, key=lambda holder: holder.created_at, default=None)

    @property
    def chart_points(self) -> str:
        counts = [count for _, count in self.trend]
        step = _CHART_WIDTH / (len(counts) - 1)
        scale = _CHART_HEIGHT / (max(counts) or 1)
        return " ".join(
            f"{n * step:.0f},{_CHART_HEIGHT - count * scale:.1f}" for n, count in enumerate(counts)
        )


def kinds_found() -> list[str]:
    return [kind for kind in KINDS if _of_kind(kind).exists()]


def trend_days() -> list[date]:
    today = timezone.localdate()
    return [today - timedelta(days=back) for back in range(RETENTION_DAYS, -1, -1)]


def holding(kind: str) -> Holding:
    days = trend_days()
    midnights = [timezone.make_aware(datetime.combine(day, time())) for day in days[1:]]
    current = Tally()
    history = Tally()
    # For each text, and then each value, one bit for every day at whose end agents could read it.
    text_days: dict[int | None, int] = defaultdict(int)
    for holder in _holders(kind):
        (current if holder.is_current else history).add(holder)
        readable = _readable_days(holder, midnights)
        text_days[holder.text_id] |= readable
        text_days[holder.path_text_id] |= readable
    value_days: dict[str, int] = defaultdict(int)
    open_values = set()
    for text_id, value, action in _of_kind(kind).values_list("text_id", "digest", "action").iterator():
        value_days[value] |= text_days[text_id]
        for tally in (current, history):
            if text_id in tally.text_ids:
                tally.values.add(value)
        if action > Action.EXPECTED:
            open_values.add(value)
    spells = Counter(value_days.values())
    trend = [
        (day, sum(count for bits, count in spells.items() if bits >> n & 1)) for n, day in enumerate(days)
    ]
    return Holding(kind, current, history, len(value_days.keys() - open_values), trend)


def memories_holding(kind: str) -> set[str]:
    """The ids of the memories whose current version has a finding of this kind."""
    return set(_versions(kind).filter(Version.CURRENT).values_list("memory_id", flat=True))


def _of_kind(kind: str) -> QuerySet[Finding]:
    return findings.counted().filter(kind=kind)


def _versions(kind: str) -> QuerySet[Version]:
    text_ids = _of_kind(kind).values("text_id")
    return Version.objects.filter(Q(text_id__in=text_ids) | Q(path_text_id__in=text_ids))


def _holders(kind: str) -> Iterator[_Holder]:
    later = Version.objects.filter(memory_id=OuterRef("memory_id"), created_at__gt=OuterRef("created_at"))
    versions = _versions(kind).annotate(
        replaced_at=Subquery(later.order_by("created_at").values("created_at")[:1])
    )
    columns = (*_Holder._fields[:-2], "memory__head_id", "memory__deleted_at")
    return map(_Holder._make, versions.values_list(*columns).iterator())


def _readable_days(holder: _Holder, midnights: list[datetime]) -> int:
    """`midnights` are the ends of the days before today."""
    first = bisect_right(midnights, holder.created_at)
    if holder.is_current:
        stop = len(midnights) + 1
    else:
        ended_at = holder.replaced_at or holder.deleted_at or holder.created_at
        stop = bisect_right(midnights, ended_at)
    if stop <= first:
        return 0
    return (1 << stop) - (1 << first)
