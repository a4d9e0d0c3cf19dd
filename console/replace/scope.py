"""Where a replacement looks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from django.db.models import QuerySet

from console.mirror import coverage, prefilter, search
from console.mirror.candidates import Query
from console.models import Memory, SavedSearch, Store, Version
from console.replace import steps
from console.replace.replacement import Replacement
from console.search import services as searches
from console.text.matching import split_at_or
from console.thread_pool import batches


@dataclass(frozen=True, repr=False)
class Scope:
    """The current memories of these stores or of all, or else those that a search finds."""

    store_ids: list[str] = field(default_factory=list)
    words: str = ""
    filters: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_search(cls, saved: SavedSearch) -> Self:
        """Sides of an `OR` that find nothing are dropped, as a plan goes once its words are found no more."""
        sides = [side for side in split_at_or(saved.query) if searches.still_occurs(side)]
        return cls(words=" OR ".join(sides) or saved.query, filters=saved.options)

    def to_data(self) -> dict[str, object]:
        return asdict(self)

    def named_store_ids(self) -> Sequence[str]:
        """Empty if it looks in every store."""
        if self.words:
            return self._query().store_ids
        return self.store_ids

    def stores(self) -> QuerySet[Store]:
        if named := self.named_store_ids():
            return Store.objects.filter(id__in=named)
        return Store.objects.all()

    def coverage(self) -> coverage.Coverage:
        if not self.words:
            return coverage.of(self.store_ids)
        query = self._query()
        return coverage.of(query.store_ids, author=query.author)

    def holders(
        self, replacement: Replacement, *, also: Collection[str] = ()
    ) -> Iterator[tuple[Version, dict[int, str]]]:
        """Each head in the mirror that holds the old text, with the lines that do.

        The memories in `also` count even if the search no longer finds them.
        """
        for batch in batches(self._candidates(replacement, also), 200):
            heads = steps.with_texts(batch)
            for head in filter(None, map(heads.get, batch)):
                if lines := replacement.lines_in(head.content or ""):
                    yield head, lines

    def _query(self) -> Query:
        return replace(searches.query_of(self.words, self.filters), history=False)

    def _candidates(self, replacement: Replacement, also: Collection[str]) -> list[str]:
        may_hold = prefilter.exactly(replacement.old, "head__content_index__form")
        memories = Memory.objects.filter(may_hold, deleted_at=None).order_by("store_id", "path")
        if self.store_ids:
            memories = memories.filter(store_id__in=self.store_ids)
        head_ids = dict(memories.exclude(head=None).values_list("id", "head_id"))
        if not self.words:
            return list(head_ids.values())
        wanted = {row.memory_id for row in search.every_version(self._query())}.union(also)
        return [head_id for memory_id, head_id in head_ids.items() if memory_id in wanted]
