"""Every place that matches a search, for the command."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from console import audit_log
from console.api.errors import ApiError
from console.mirror import prefilter, search
from console.mirror.candidates import Query, Row
from console.search.checking import LiveCheck, current_ids
from console.text.tokens import body, offsets, split_lines
from console.thread_pool import batches


@dataclass(frozen=True)
class Place:
    """A version or, without a memory, a store's own details."""

    store_id: str
    memory_id: str | None = None
    version_id: str | None = None
    current: bool = True
    store_name: str | None = None
    path: str | None = None
    lines: list[tuple[int, str]] = field(default_factory=list)


class Listing:
    """With `cached` the API is not asked about old versions, so they are named by their ids alone."""

    def __init__(self, query: Query, *, by: str, show: bool, cached: bool) -> None:
        self._query = query
        self._by = by
        self._show = show
        self._cached = cached
        self._check = LiveCheck()

    @property
    def error(self) -> ApiError | None:
        """Why some old versions were left out."""
        return self._check.error

    def places(self) -> Iterator[Place]:
        for store in search.stores(self._query):
            yield Place(store.id, store_name=store.name)
        rows = list(search.every_version(self._query))
        if not self._cached:
            rows = self._check.standing(rows)
        for batch in batches(rows, 200):
            yield from self._describe(batch)

    def _describe(self, rows: list[Row]) -> Iterator[Place]:
        current = current_ids(rows)
        quoted = set()
        if self._show:
            quoted = {row for row in rows if row.id in current or not self._cached}
            audit_log.record_shown(
                self._by, [(row.store_id, row.memory_id) for row in quoted], where="search"
            )
        texts = prefilter.contents(row.text_id for row in quoted)
        for row in rows:
            path = None
            lines = []
            if row in quoted or row.id in current:
                path = row.path
            if row in quoted:
                lines = self._matching_lines(texts.get(row.text_id or 0, ""))
            yield Place(row.store_id, row.memory_id, row.id, row.id in current, path=path, lines=lines)

    def _matching_lines(self, text: str) -> list[tuple[int, str]]:
        lines = split_lines(text)
        starts = offsets(lines)
        numbers: set[int] = set()
        for start, end in self._query.matcher.spans(text):
            numbers.update(range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1))
        return [(number, body(lines[number - 1])) for number in sorted(numbers)]
