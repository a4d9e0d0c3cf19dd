"""Which memories a prune or a move takes. Each criterion narrows the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import starmap
from typing import NamedTuple

from django.utils import timezone

from console.cleanup import duplicates
from console.mirror import search, tree
from console.mirror.candidates import Query
from console.models import Memory
from console.plans.draft import Invalid
from console.thread_pool import batches

EXACT = "exact"
NEAR = "near"
MAX_DAYS = 36_500


class Chosen(NamedTuple):
    store_id: str
    path: str
    memory_id: str
    head_id: str
    keeper_id: str = ""


@dataclass(frozen=True)
class Criteria:
    """The scope is a store, a query, or else every store.

    The root folder is "", and `group` is any memory in the group.
    """

    store_id: str = ""
    query: Query | None = None
    folder: str | None = None
    older_than: int | None = None
    duplicates: str = ""
    group: str = ""
    # For a second try: the memories that the first one left, in place of a store or a query.
    memory_ids: frozenset[str] | None = None

    def __post_init__(self) -> None:
        narrowing = (self.query, self.folder, self.older_than, self.memory_ids)
        if not self.duplicates and all(criterion is None for criterion in narrowing):
            raise Invalid("Choose which memories to take, such as by age or as duplicates.")
        if self.older_than is not None and not 0 <= self.older_than <= MAX_DAYS:
            raise Invalid(f"The age is a number of days from 0 to {MAX_DAYS:,}.")

    @property
    def store_ids(self) -> tuple[str, ...]:
        if self.query:
            return self.query.store_ids
        return (self.store_id,) if self.store_id else ()

    @property
    def whole_store(self) -> bool:
        """Whether age and duplicates alone decide, which a plan can keep, as they hold no text."""
        return (
            bool(self.store_id) and not (self.query or self.folder or self.group) and self.memory_ids is None
        )


def choose(criteria: Criteria) -> list[Chosen]:
    chosen = {row.memory_id: row for row in _narrowed(criteria)}
    if criteria.duplicates:
        return sorted(_spares(criteria, chosen))
    return sorted(chosen.values())


def _narrowed(criteria: Criteria) -> Iterator[Chosen]:
    live = Memory.objects.filter(deleted_at=None)
    if criteria.memory_ids is not None:
        parts = [live.filter(id__in=batch) for batch in batches(criteria.memory_ids)]
    elif criteria.query:
        # A memory that only used to match is not what the person is looking at.
        matches = search.every_version(replace(criteria.query, history=False))
        parts = [live.filter(head_id__in=batch) for batch in batches(row.id for row in matches)]
    elif criteria.store_id:
        parts = [tree.under(criteria.store_id, criteria.folder or "")]
    else:
        parts = [live.filter(path__isnull=False)]
    for part in parts:
        if criteria.older_than is not None:
            part = part.filter(updated_at__lt=timezone.now() - timedelta(days=criteria.older_than))
        yield from starmap(Chosen, part.values_list("store_id", "path", "id", "head_id"))


def _spares(criteria: Criteria, chosen: dict[str, Chosen]) -> Iterator[Chosen]:
    """Groups span the whole store, and a keeper is never a spare, whatever else chose it."""
    for store_id in {row.store_id for row in chosen.values()}:
        for group in duplicates.groups(store_id, near=criteria.duplicates == NEAR, chosen=chosen):
            if criteria.group and criteria.group not in group.memory_ids:
                continue
            for copy in group.spares:
                row = chosen.get(copy.memory_id)
                if row and row.head_id == copy.head_id:
                    yield row._replace(keeper_id=group.keeper.head_id)
