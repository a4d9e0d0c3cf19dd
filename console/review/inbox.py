"""Selects and counts what the inbox shows."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from django.core.cache import cache
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from console.mirror import authors
from console.models import Change, PathIndex, Store, Version
from console.review import reasons
from console.text.matching import search_form

PAGE_SIZE = 25
LEAST_IN_GROUP = 5
_MOST_BUNDLES = 10
_MOST_WORDS = 10
_WORD_CHARS = 60
_CHART_DAYS = 14
_CURSOR = re.compile(r"([0-9]{1,19})-([0-9]{1,18})")


@dataclass(frozen=True, repr=False)  # A repr would put what was typed in tracebacks and logs.
class Filter:
    typed: str = ""
    store: str = ""
    author: str = ""
    reason: str = ""
    memory: str = ""

    def __bool__(self) -> bool:
        return any(astuple(self))

    def changes(self) -> QuerySet[Change]:
        found = Change.objects.all()
        if self.store:
            found = found.filter(store_id=self.store)
        if self.memory:
            found = found.filter(memory_id=self.memory)
        if self.author:
            found = found.filter(_written_by(self.author))
        if self.reason:
            found = found.filter(reasons.any_of([self.reason]))
        return found.filter(*self._words)

    @cached_property
    def _words(self) -> list[Q]:
        return [_named(word) for word in self.typed.split()[:_MOST_WORDS]]


def _written_by(author: str) -> Q:
    if author == "console" or author.endswith("_actor") or author.startswith(authors.AGENT_PREFIX):
        return Q(authors__contains=f" {author} ")
    writes = Version.objects.filter(actor_id=author, created_at__gt=F("memory__change__since"))
    return Q(id__in=writes.values("memory__change__id"))


def _named(word: str) -> Q:
    """The word is in the path, or in the store's name, description or metadata."""
    if word.startswith("memstore_"):
        return Q(store_id=word)
    # `tier=gold` is two things that the store holds.
    forms = [search_form(part).partition(" ")[0][:_WORD_CHARS] for part in word.split("=", 1)]
    if not any(forms):
        return Q(pk__in=[])
    in_store = _in_stores(Q(*(Q(form__contains=form) for form in forms)))
    # Looking up each change's path costs more than all else, so it is left out if it can find nothing.
    if not PathIndex.objects.filter(form__contains="".join(forms)).exists():
        return in_store
    return in_store | Q(path_index__form__contains="".join(forms))


def _in_stores(condition: Q) -> Q:
    """Every change is compared with a list of stores, so this takes the shorter: those that match, or not."""
    matching = Store.objects.filter(condition)
    count = matching.count()
    if not count:
        return Q(pk__in=[])
    if count * 2 < Store.objects.count():
        return Q(store_id__in=matching.values("id"))
    return ~Q(store_id__in=Store.objects.exclude(condition).values("id"))


def alone(wanted: Filter) -> QuerySet[Change]:
    return wanted.changes().filter(section=Change.Section.ALONE)


def in_bundle(wanted: Filter, bundle: str) -> QuerySet[Change]:
    return wanted.changes().filter(section__in=[Change.Section.CLEAR, Change.Section.BATCH], bundle=bundle)


def everything_else(wanted: Filter, groups: Sequence[str]) -> QuerySet[Change]:
    return wanted.changes().filter(section=Change.Section.CLEAR).exclude(bundle__in=groups)


@dataclass(frozen=True)
class Bundle:
    """Changes that one decision covers."""

    key: str
    count: int
    stores: int
    sample_id: int


@dataclass(frozen=True)
class Listing:
    count: int
    changes: list[Change]
    # Where the following page starts, if there is one.
    next: str


@dataclass(frozen=True)
class Inbox:
    # The highest id before anything was counted.
    up_to: int
    flagged: Listing
    batches: list[Bundle]
    in_batches: int
    groups: list[Bundle]
    rest: Listing

    @property
    def in_groups(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def count(self) -> int:
        return self.flagged.count + self.in_batches + self.in_groups + self.rest.count


def load(wanted: Filter, *, after: str = "", rest_after: str = "") -> Inbox:
    """A filter makes a group of its own, so there are no others then."""
    up_to = Change.objects.aggregate(last=Max("id", default=0))["last"]
    found = wanted.changes()
    counts = {section: found.filter(section=section).count() for section in Change.Section}
    groups = []
    if not wanted:
        groups = _bundles(found.filter(section=Change.Section.CLEAR), least=LEAST_IN_GROUP)
    rest = everything_else(wanted, [group.key for group in groups])
    rest_count = max(0, counts[Change.Section.CLEAR] - sum(group.count for group in groups))
    return Inbox(
        up_to,
        flagged=_listing(alone(wanted), counts[Change.Section.ALONE], after),
        batches=_bundles(found.filter(section=Change.Section.BATCH), least=1),
        in_batches=counts[Change.Section.BATCH],
        groups=groups,
        rest=_listing(rest, rest_count, rest_after),
    )


def _bundles(changes: QuerySet[Change], *, least: int) -> list[Bundle]:
    """The largest few."""
    sizes = changes.values_list("bundle").annotate(size=Count("*")).filter(size__gte=least)
    largest = dict(sizes.order_by("-size", "bundle")[:_MOST_BUNDLES])
    members = changes.filter(bundle__in=list(largest)).values_list("bundle").order_by()
    details = members.annotate(Count("store_id", distinct=True), Max("id"))
    bundles = [Bundle(key, largest[key], stores, sample_id) for key, stores, sample_id in details]
    return sorted(bundles, key=lambda bundle: -bundle.count)


def _listing(changes: QuerySet[Change], count: int, after: str) -> Listing:
    """Pages start after a rank, as page numbers would skip what moves up while others are accepted."""
    if cursor := _CURSOR.fullmatch(after):
        rank, change_id = map(int, cursor.groups())
        changes = changes.filter(Q(rank__lt=rank) | Q(id__lt=change_id), rank__lte=rank)
    ordered = changes.order_by("-rank", "-id").values_list("rank", "id")
    found = list(ordered[: min(count, PAGE_SIZE + 1)])
    following = ""
    if len(found) > PAGE_SIZE:
        following = "{}-{}".format(*found[PAGE_SIZE - 1])
    return Listing(count, by_ids([change_id for _, change_id in found[:PAGE_SIZE]]), following)


def by_ids(ids: Sequence[int]) -> list[Change]:
    found = Change.objects.select_related("memory__store", "memory__head").in_bulk(ids)
    return [found[change_id] for change_id in ids if change_id in found]


def totals() -> dict[str, int]:
    with_changes = Store.objects.filter(Exists(Change.objects.filter(store=OuterRef("id"))))
    return {"memories": Change.objects.count(), "stores": with_changes.count()}


@dataclass(frozen=True)
class Day:
    date: date
    writes: int


def writes_by_day() -> list[Day]:
    """For the last two weeks, reviewed or not."""
    days: list[Day] | None = cache.get("review-days")
    if days is None:
        days = [_day(timezone.localdate() - timedelta(days=back)) for back in reversed(range(_CHART_DAYS))]
        cache.set("review-days", days, 60)
    return days


def _day(day: date) -> Day:
    start = timezone.make_aware(datetime.combine(day, time()))
    written = Version.objects.filter(created_at__gte=start, created_at__lt=start + timedelta(days=1))
    return Day(day, written.count())
