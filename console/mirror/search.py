"""Search over contents, paths and stores. The matcher confirms only what is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from console.mirror import candidates, prefilter
from console.mirror.candidates import Position, Query, Row
from console.models import Store

PAGE_SIZE = 20
# A page gives way after rejecting this many candidates, and the next one carries on.
_REJECTIONS = 500
_COUNT_UP_TO = 1000


@dataclass(frozen=True)
class Hit:
    """A memory's newest matching version, and the earliest known one that holds the text."""

    latest: Row
    first: Row


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    next: Position | None


class _Confirmer:
    def __init__(self, query: Query) -> None:
        self._matcher = query.matcher
        self._texts: dict[int, str] = {}

    def load(self, rows: Sequence[Row]) -> None:
        self._texts = prefilter.contents(row.text_id for row in rows)

    def __call__(self, row: Row) -> bool:
        if row.text_id and row.text_id not in self._texts:
            self._texts |= prefilter.contents([row.text_id])
        return self._matcher.matches(self._texts.get(row.text_id or 0, ""), row.path or "")


def page(query: Query, after: Position | None = None) -> Results:
    """Memories in the order of their newest match."""
    latest: list[Row] = []
    resume = None
    for row, is_hit in _by_memory(query, after):
        if is_hit is None or (is_hit and len(latest) == PAGE_SIZE):
            return Results(_with_first(query, latest), resume or row.position)
        if is_hit:
            latest.append(row)
        resume = row.position
    return Results(_with_first(query, latest), None)


def _by_memory(query: Query, after: Position | None) -> Iterator[tuple[Row, bool | None]]:
    """Each candidate, with whether it is its memory's newest match. None says to give way."""
    confirm, seen, rejected = _Confirmer(query), set[str](), 0
    for chunk in candidates.chunks(query, after):
        confirm.load(
            [row for row in chunk if row.memory_id not in seen][: _REJECTIONS - rejected + PAGE_SIZE]
        )
        for row in chunk:
            if row.memory_id in seen:
                yield row, False
            elif rejected == _REJECTIONS:
                yield row, None
            elif confirm(row):
                seen.add(row.memory_id)
                yield row, not (after and query.history and _shown_earlier(query, row, after))
            else:
                rejected += 1
                yield row, False


def _shown_earlier(query: Query, row: Row, after: Position) -> bool:
    newer = candidates.rows(query.versions().filter(memory_id=row.memory_id, created_at__gte=after[0]))
    return any(map(_Confirmer(query), (other for other in newer if other.position >= after)))


def _with_first(query: Query, latest: list[Row]) -> list[Hit]:
    earlier: dict[str, list[Row]] = {row.memory_id: [] for row in latest}
    for row in sorted(candidates.rows(query.prefiltered().filter(memory_id__in=list(earlier)))):
        earlier[row.memory_id].append(row)
    confirm = _Confirmer(query)
    confirm.load([rows[0] for rows in earlier.values() if rows])
    return [Hit(row, next(filter(confirm, earlier[row.memory_id]), row)) for row in latest]


def every_version(query: Query) -> Iterator[Row]:
    confirm = _Confirmer(query)
    for chunk in candidates.chunks(query):
        confirm.load(chunk)
        yield from filter(confirm, chunk)


def count(query: Query) -> tuple[int, bool]:
    """How many memories match, and whether counting stopped early."""
    found = 0
    for _, is_hit in _by_memory(query, None):
        found += bool(is_hit)
        if is_hit is None or found == _COUNT_UP_TO:
            return found, True
    return found, False


def stores(query: Query) -> Iterator[Store]:
    """Stores whose own name, description or metadata match. They have no author or date to filter on."""
    if query.author or query.since or query.before:
        return
    found = Store.objects.filter(prefilter.every_part(query.matcher.parts, "form")).order_by("name", "id")
    ids = list(
        (found.filter(id__in=query.store_ids) if query.store_ids else found).values_list("id", flat=True)
    )
    for start in range(0, len(ids), PAGE_SIZE):
        for store in found.filter(id__in=ids[start : start + PAGE_SIZE]):
            if query.matcher.matches(*store.texts):
                yield store


def occurs(text: str) -> bool:
    query = Query(text, history=True)
    return any(stores(query)) or any(every_version(query))
