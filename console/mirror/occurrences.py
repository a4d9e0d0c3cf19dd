"""Every place in the mirror that holds an erasure's terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet

from console.mirror import candidates, prefilter
from console.mirror.candidates import Row
from console.models import ContentIndex, PathIndex, Store, Version
from console.text.matching import Matcher
from console.thread_pool import batches

NEAR_MISSES_KEPT = 200


@dataclass
class Occurrences:
    # Matching versions by memory id.
    versions: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    stores: list[Store] = field(default_factory=list)
    # One version for each of the first memories that the prefilter offered and the matcher rejected.
    near_misses: list[str] = field(default_factory=list)
    near_miss_count: int = 0
    # How many memories and stores each term matched, by its position.
    per_term: Counter[int] = field(default_factory=Counter)


def find(matcher: Matcher, store_ids: Sequence[str] = ()) -> Occurrences:
    versions = Version.objects.all()
    stores = Store.objects.filter(prefilter.may_hold(matcher.keys, "form"))
    if store_ids:
        versions = versions.filter(store_id__in=store_ids)
        stores = stores.filter(id__in=store_ids)
    hits: dict[str, Row] = {}
    misses: dict[str, Row] = {}
    terms: dict[str, set[int]] = defaultdict(set)
    for row, parts in _judged(matcher, versions):
        if parts:
            hits[row.id] = row
            terms[row.memory_id].update(parts)
        elif row.memory_id not in misses or misses[row.memory_id].position < row.position:
            misses[row.memory_id] = row
    found = Occurrences(per_term=Counter(part for parts in terms.values() for part in parts))
    for row in sorted(hits.values(), key=lambda row: row.position):
        found.versions[row.memory_id].append(row)
    near = [row.id for memory_id, row in misses.items() if memory_id not in terms]
    found.near_misses = near[:NEAR_MISSES_KEPT]
    found.near_miss_count = len(near)
    for store in stores:
        if held := {part for text in store.texts for part in _parts_in(matcher, text)}:
            found.stores.append(store)
            found.per_term.update(held)
    return found


def _judged(matcher: Matcher, versions: QuerySet[Version]) -> Iterator[tuple[Row, list[int]]]:
    """Each version that the prefilter offers, with the terms that its content or its path holds."""
    keys = prefilter.may_hold(matcher.keys, "form")
    for column, model in (("text_id", ContentIndex), ("path_text_id", PathIndex)):
        for batch in batches(list(model.objects.filter(keys).values_list("text_id", flat=True)), 200):
            holders = list(versions.filter(**{f"{column}__in": batch}).values_list(column, *Row._fields))
            texts = prefilter.contents(holder[0] for holder in holders)
            parts = {key: _parts_in(matcher, text) for key, text in texts.items()}
            for text_id, *row in holders:
                # A text that went between the two queries was purged, along with this version's.
                if text_id in parts and (parts[text_id] or keys):
                    yield Row(*row), parts[text_id]


def _parts_in(matcher: Matcher, text: str) -> list[int]:
    if not matcher.matches(text):
        return []
    return [
        index for index, part in enumerate(matcher.parts) if len(matcher.parts) == 1 or part.matches(text)
    ]


def in_memory(matcher: Matcher, memory_id: str) -> dict[str, list[int]]:
    """The terms that each version of one memory holds, by version id. Others are left out."""
    keys = prefilter.may_hold(matcher.keys, "content_index__form", "path_index__form")
    rows = candidates.rows(Version.objects.filter(keys, memory_id=memory_id, redacted_at=None))
    found = {}
    for batch in batches(rows, 200):
        parts = {
            key: _parts_in(matcher, text)
            for key, text in prefilter.contents(r.text_id for r in batch).items()
        }
        for row in batch:
            if held := sorted({*parts.get(row.text_id or 0, ()), *_parts_in(matcher, row.path or "")}):
                found[row.id] = held
    return found
