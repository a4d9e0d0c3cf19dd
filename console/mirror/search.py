"""Search over contents, paths and stores. The matcher confirms only what is shown.

The answers come from the mirror alone. An old version needs a live check before it is shown or counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from console.mirror import candidates, prefilter
from console.mirror.candidates import Position, Query, Row
from console.models import Store
from console.thread_pool import batches

PAGE_SIZE = 20
# To answer in time, a page ends after rejecting this many candidates, and the next one carries on.
_REJECTIONS = 500
_TEXTS_AT_ONCE = 250


@dataclass(frozen=True)
class Matches:
    """Each memory's newest matching version. `next` is where to carry on, if there may be more."""

    rows: list[Row]
    next: Position | None


class _Confirmer:
    """Says whether a candidate really matches."""

    def __init__(self, query: Query) -> None:
        self._matcher = query.matcher
        self._texts: dict[int, str] = {}

    def load(self, rows: Sequence[Row]) -> None:
        self._texts = prefilter.contents(row.text_id for row in rows)

    def __call__(self, row: Row) -> bool:
        if row.text_id and row.text_id not in self._texts:
            self._texts |= prefilter.contents([row.text_id])
        return self._matcher.matches(self._texts.get(row.text_id or 0, ""), row.path or "")


def newest_matches(query: Query, after: Position | None = None, *, size: int = PAGE_SIZE) -> Matches:
    """Up to `size` memories, in the order of their newest match."""
    confirm = _Confirmer(query)
    found: list[Row] = []
    seen: set[str] = set()
    rejected = 0
    reached = after
    for chunk in candidates.chunks(query, after):
        unseen = [row for row in chunk if row.memory_id not in seen]
        confirm.load(unseen[: _REJECTIONS - rejected + size])
        for row in chunk:
            if row.memory_id not in seen:
                if rejected == _REJECTIONS:
                    return Matches(found, reached)
                if not confirm(row):
                    rejected += 1
                elif _is_on_earlier_page(query, row, after):
                    seen.add(row.memory_id)
                elif len(found) == size:
                    return Matches(found, reached)
                else:
                    seen.add(row.memory_id)
                    found.append(row)
            reached = row.position
    return Matches(found, None)


def _is_on_earlier_page(query: Query, row: Row, after: Position | None) -> bool:
    if not (after and query.history):
        return False
    newer = candidates.rows(query.versions().filter(memory_id=row.memory_id, created_at__gte=after[0]))
    confirm = _Confirmer(query)
    return any(confirm(other) for other in newer if other.position >= after)


def first_matches(query: Query, latest: Sequence[Row]) -> list[Row]:
    """For each row, the earliest known version of its memory that holds the text."""
    earlier: dict[str, list[Row]] = {row.memory_id: [] for row in latest}
    for row in sorted(candidates.rows(query.prefiltered().filter(memory_id__in=list(earlier)))):
        earlier[row.memory_id].append(row)
    confirm = _Confirmer(query)
    confirm.load([rows[0] for rows in earlier.values() if rows])
    return [next(filter(confirm, earlier[row.memory_id]), row) for row in latest]


def every_version(query: Query) -> Iterator[Row]:
    confirm = _Confirmer(query)
    for chunk in candidates.chunks(query):
        for batch in batches(chunk, _TEXTS_AT_ONCE):
            confirm.load(batch)
            yield from filter(confirm, batch)


def stores(query: Query) -> Iterator[Store]:
    """Stores whose own name, description or metadata match. They have no author or date to filter on."""
    if query.author or query.since or query.before:
        return
    found = Store.objects.filter(prefilter.for_search(query.matcher, prefilter.STORE)).order_by("name", "id")
    if query.store_ids:
        found = found.filter(id__in=query.store_ids)
    for batch in batches(list(found.values_list("id", flat=True)), _TEXTS_AT_ONCE):
        # A search for a symbol has no keys, and so reads every store.
        for store in found.filter(id__in=batch).only("name", "description", "metadata", "archived_at"):
            if query.matcher.matches(*store.texts):
                yield store
