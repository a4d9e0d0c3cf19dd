"""Selects and counts what the inbox shows."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from django.core.cache import cache
from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import Exact, GreaterThan
from django.utils import timezone

from console.mirror import authors
from console.models import Change, PathIndex, Store, Version
from console.review import reasons
from console.text.matching import search_form

PAGE_SIZE = 25
LEAST_IN_GROUP = 5
_MOST_BUNDLES = 10
_MANY = 4000
_FEW_PATHS = 1000
_MOST_WORDS = 10
_WORD_CHARS = 60
_CHART_DAYS = 14
_OWN_FIELDS = [field.name for field in Change._meta.fields]
_MEMORY_FIELDS = [
    f"memory__{name}" for name in ("path", "updated_at", "deleted_at", "store__name", "head__text")
]
_CURSOR = re.compile(r"([0-9]{1,19})-([0-9]{1,18})")


@dataclass(frozen=True, repr=False)  # A repr would put what was typed in tracebacks and logs.
class _Word:
    by_ids: Q
    # Empty if no path has it or nearly all do, as looking up each change's path costs more than all else.
    in_path: str = ""

    def condition(self, *, are_many: bool) -> Q:
        if not self.in_path:
            return self.by_ids
        if are_many:
            # With no samples of paths, PostgreSQL expects hardly any to pass LIKE, and a third to pass this.
            return self.by_ids | Q(GreaterThan(StrIndex("path_index__form", Value(self.in_path)), 0))
        return self.by_ids | Q(path_index__form__contains=self.in_path)


@dataclass(frozen=True, repr=False)
class Filter:
    typed: str = ""
    store: str = ""
    author: str = ""
    reason: str = ""
    memory: str = ""

    def __bool__(self) -> bool:
        return any(astuple(self))

    def changes(self, *, are_many: bool = False) -> QuerySet[Change]:
        """`are_many` changes no result. It helps the database to find the first few of very many."""
        found = Change.objects.all()
        if self.store:
            found = found.filter(store_id=self.store)
        if self.memory:
            found = found.filter(memory_id=self.memory)
        if self.author:
            found = found.filter(_written_by(self.author))
        if self.reason:
            found = found.filter(reasons.any_of([self.reason]))
        return found.filter(*(word.condition(are_many=are_many) for word in self._words))

    @cached_property
    def _words(self) -> list[_Word]:
        return [_named(word) for word in self.typed.split()[:_MOST_WORDS]]


def _written_by(author: str) -> Q:
    if author == "console" or author.endswith("_actor") or author.startswith(authors.AGENT_PREFIX):
        return Q(authors__contains=f" {author} ")
    writes = Version.objects.filter(actor_id=author, created_at__gt=F("memory__change__since"))
    return Q(id__in=writes.values("memory__change__id"))


def _named(word: str) -> _Word:
    """The word is in the path, or in the store's name, description or metadata."""
    if word.startswith("memstore_"):
        return _Word(Q(store_id=word))
    # `tier=gold` is two things that the store holds.
    forms = [search_form(part).partition(" ")[0][:_WORD_CHARS] for part in word.split("=", 1)]
    if not any(forms):
        return _Word(Q(pk__in=[]))
    in_store = _in_stores(Q(*(Q(form__contains=form) for form in forms)))
    in_path = "".join(forms)
    if not PathIndex.objects.filter(form__contains=in_path).exists():
        return _Word(in_store)
    others = PathIndex.objects.exclude(form__contains=in_path)
    lacking = list(others.values_list("pk", flat=True)[:_FEW_PATHS])
    if len(lacking) < _FEW_PATHS:
        return _Word(in_store | (Q(path_index__isnull=False) & ~Q(path_index__in=lacking)))
    return _Word(in_store, in_path)


def _in_stores(condition: Q) -> Q:
    """Every change is compared with a list of stores, so this takes the shorter: those that match, or not."""
    matching = Store.objects.filter(condition)
    count = matching.count()
    if not count:
        return Q(pk__in=[])
    if count * 2 < Store.objects.count():
        return Q(store_id__in=matching.values("id"))
    return ~Q(store_id__in=Store.objects.exclude(condition).values("id"))


def in_bundle(wanted: Filter, bundle: str) -> QuerySet[Change]:
    return wanted.changes().filter(section__in=[Change.Section.CLEAR, Change.Section.BATCH], bundle=bundle)


def everything_else(changes: QuerySet[Change], groups: Sequence[str]) -> QuerySet[Change]:
    return changes.filter(section=Change.Section.CLEAR).exclude(bundle__in=groups)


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
    counts = _counts(wanted.changes())
    found = wanted.changes(are_many=sum(counts.values()) > _MANY)
    batches = []
    if counts[Change.Section.BATCH]:
        batches = _bundles(found.filter(section=Change.Section.BATCH), least=1)
    groups = []
    if not wanted:
        one_in = counts[Change.Section.CLEAR] // _MANY + 1
        groups = _bundles(found.filter(section=Change.Section.CLEAR), least=LEAST_IN_GROUP, one_in=one_in)
    rest = everything_else(found, [group.key for group in groups])
    rest_count = max(0, counts[Change.Section.CLEAR] - sum(group.count for group in groups))
    return Inbox(
        up_to,
        flagged=_listing(found.filter(section=Change.Section.ALONE), counts[Change.Section.ALONE], after),
        batches=batches,
        in_batches=counts[Change.Section.BATCH],
        groups=groups,
        rest=_listing(rest, rest_count, rest_after),
    )


def _counts(changes: QuerySet[Change]) -> dict[Change.Section, int]:
    """In one pass, and with nothing to sort."""
    wanted = {section.name: Count("section", filter=Q(section=section)) for section in Change.Section}
    return {Change.Section[name]: count for name, count in changes.aggregate(**wanted).items()}


def _bundles(changes: QuerySet[Change], *, least: int, one_in: int = 1) -> list[Bundle]:
    """The largest few, going by one change in so many. Their sizes are exact."""
    sample = changes.filter(Exact(F("id") % one_in, 0))
    sizes = sample.values_list("bundle").annotate(size=Count("*"), sample_id=Min("id"))
    bundles = []
    for key, _, sample_id in sizes.order_by("-size", "bundle")[:_MOST_BUNDLES]:
        # One at a time, as PostgreSQL would sort the members of all.
        found = changes.filter(bundle=key).aggregate(
            count=Count("*"), stores=Count("store_id", distinct=True)
        )
        if found["count"] >= least:
            bundles.append(Bundle(key, sample_id=sample_id, **found))
    return sorted(bundles, key=lambda bundle: (-bundle.count, bundle.key))


def _listing(changes: QuerySet[Change], count: int, after: str) -> Listing:
    """Pages start after a rank, as page numbers would skip what moves up while others are accepted."""
    if cursor := _CURSOR.fullmatch(after):
        rank, change_id = map(int, cursor.groups())
        changes = changes.filter(Q(rank__lt=rank) | Q(id__lt=change_id), rank__lte=rank)
    found = _first(changes, count)
    following = ""
    if len(found) > PAGE_SIZE:
        following = "{}-{}".format(*found[PAGE_SIZE - 1])
    return Listing(count, by_ids([change_id for _, change_id in found[:PAGE_SIZE]]), following)


def _first(changes: QuerySet[Change], count: int) -> list[tuple[int, int]]:
    """The rank and id of a page's changes, and of one more."""
    ordered = changes.order_by("-rank", "-id").values_list("rank", "id")
    if count > _MANY:
        # PostgreSQL cannot tell that a filter matches many, and would sort them all. So try the top first.
        leading = Change.objects.filter(section=Change.Section.CLEAR).order_by("-rank")
        lowest = leading.values_list("rank", flat=True)[_MANY:].first() or 0
        found = list(ordered.filter(rank__gte=lowest)[: PAGE_SIZE + 1])
        if len(found) > PAGE_SIZE:
            return found
    return list(ordered[: min(count, PAGE_SIZE + 1)])


def by_ids(ids: Sequence[int]) -> list[Change]:
    """With what a row shows of their memories."""
    changes = Change.objects.select_related("memory__store", "memory__head")
    found = changes.only(*_OWN_FIELDS, *_MEMORY_FIELDS).in_bulk(ids)
    return [found[change_id] for change_id in ids if change_id in found]


def totals(memories: int | None = None) -> dict[str, int]:
    """`memories` saves counting them again."""
    if memories is None:
        memories = Change.objects.count()
    with_changes = Store.objects.filter(Exists(Change.objects.filter(store=OuterRef("id"))))
    return {"memories": memories, "stores": with_changes.count()}


@dataclass(frozen=True)
class Day:
    date: date
    writes: int


def writes_by_day() -> list[Day]:
    """For the last two weeks, reviewed or not."""
    key = f"review-days-{timezone.get_current_timezone_name()}"
    days: list[Day] | None = cache.get(key)
    if days is None:
        days = [_day(timezone.localdate() - timedelta(days=back)) for back in reversed(range(_CHART_DAYS))]
        cache.set(key, days, 60)
    return days


def _day(day: date) -> Day:
    start = timezone.make_aware(datetime.combine(day, time()))
    written = Version.objects.filter(created_at__gte=start, created_at__lt=start + timedelta(days=1))
    return Day(day, written.count())
