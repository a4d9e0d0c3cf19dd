"""A page of results, and their count."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.safestring import SafeString

from console.api.errors import ApiError
from console.mirror import search, timelines
from console.mirror.candidates import Position, Query, Row
from console.mirror.timelines import Entry
from console.models import Store, Version
from console.search.checking import LiveCheck, current_ids
from console.web.quotes import highlighted, quote

STORES_SHOWN = 10
_COUNT_UP_TO = 1000
# Each can cost a call.
_OLD_VERSIONS_COUNTED = 60


@dataclass(frozen=True)
class Hit:
    """A memory's newest matching version, and the earliest known one that holds the text."""

    version: Version
    first: Entry | None
    path: SafeString
    # An old version's lines load by themselves.
    quote: dict[str, Any] | None


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    next: Position | None
    # Why old versions were left out.
    error: ApiError | None

    @property
    def is_full(self) -> bool:
        return len(self.hits) == search.PAGE_SIZE


@dataclass(frozen=True)
class StoreHit:
    store: Store
    name: SafeString
    details: list[SafeString]


@dataclass(frozen=True)
class Count:
    found: int
    # Some matches are not in `found`, and will not be.
    at_least: bool
    # Where to go on counting.
    next: Position | None = None


def page(query: Query, after: Position | None) -> Page:
    check = LiveCheck()
    while True:
        gone_before = check.gone
        matches = search.newest_matches(query, after)
        rows = check.standing(matches.rows)
        # An older version of the same memory may take the place of one that has gone.
        if check.gone == gone_before:
            return Page(_hits(query, rows), matches.next, check.error)


def _hits(query: Query, rows: list[Row]) -> list[Hit]:
    firsts = search.first_matches(query, rows)
    ids = [row.id for row in (*rows, *firsts)]
    versions = Version.objects.filter(id__in=ids).select_related("memory", "store", "text")
    entries = {entry.version.id: entry for entry in timelines.entries(list(versions))}
    return [
        _hit(query, entries[row.id].version, entries.get(first.id))
        for row, first in zip(rows, firsts, strict=True)
        if row.id in entries
    ]


def _hit(query: Query, version: Version, first: Entry | None) -> Hit:
    path = version.memory.path
    if version.memory.deleted_at:
        # The memory's own path comes from another version, which has not been checked.
        path = version.path
    lines = None
    if version.is_current:
        lines = quote(query.matcher, version)
    return Hit(version, first, highlighted(query.matcher, path or "(redacted path)"), lines)


def stores(query: Query) -> list[StoreHit]:
    """One more than is shown, if there are more."""
    matcher = query.matcher
    found = []
    for store in islice(search.stores(query), STORES_SHOWN + 1):
        details = [highlighted(matcher, text) for text in store.texts[1:] if matcher.spans(text)]
        found.append(StoreHit(store, highlighted(matcher, store.name), details))
    return found


def count(query: Query, after: Position | None = None, *, so_far: int = 0) -> Count:
    """Counts matching memories from `after` on, as far as one request should."""
    check = LiveCheck()
    while True:
        gone_before = check.gone
        matches = search.newest_matches(query, after, size=max(1, _COUNT_UP_TO - so_far))
        current = current_ids(matches.rows)
        old = [row for row in matches.rows if row.id not in current]
        confirmed = check.standing(old[:_OLD_VERSIONS_COUNTED])
        if check.gone == gone_before:
            break
    found = so_far + len(current) + len(confirmed)
    if len(confirmed) < len(old) or (matches.next and found >= _COUNT_UP_TO):
        return Count(found, at_least=True)
    return Count(found, at_least=False, next=matches.next)
