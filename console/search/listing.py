"""Every place that matches a search, for the command."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from console import audit_log, budget
from console.api.errors import ApiError
from console.budget import Priority
from console.mirror import candidates, old_paths, prefilter, search
from console.mirror.candidates import Query, Row
from console.models import Version
from console.search.checking import current_ids
from console.text.tokens import body, offsets, split_lines
from console.thread_pool import batches

_CHECKED_AT_ONCE = 5000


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
        self._check = old_paths.Check(budget.get_client(Priority.TASK))

    @property
    def error(self) -> ApiError | None:
        """Why some old versions were left out."""
        return self._check.error

    def places(self) -> Iterator[Place]:
        for store in search.stores(self._query):
            yield Place(store.id, store_name=store.name)
        for batch in batches(self._checked_ids(), 200):
            # Read again, as the check has blanked or dropped the versions that are gone.
            rows = candidates.rows(Version.objects.filter(id__in=batch, redacted_at=None))
            yield from self._describe(sorted(rows, reverse=True))

    def _checked_ids(self) -> list[str]:
        """The matching versions, newest first. Only ids are held, as every version may match."""
        ids = []
        by_store = defaultdict(list)
        for row in search.every_version(self._query):
            ids.append(row.id)
            by_store[row.store_id].append(row.id)
        if not self._cached:
            # One call covers neighbouring versions of a store.
            for batch in batches(chain.from_iterable(by_store.values()), _CHECKED_AT_ONCE):
                self._check.ask_about(batch)
        return [key for key in ids if key not in self._check.unanswered]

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
