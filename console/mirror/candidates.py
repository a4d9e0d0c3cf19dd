"""The versions that may match a search, newest first, fetched only as far as they are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from console.mirror import authors, prefilter
from console.models import ContentIndex, Memory, PathIndex, Store, Version
from console.text.matching import Matcher, for_search
from console.thread_pool import parallel

# Up to this many texts, a term is rare: one pass over the search forms finds them all. Beyond it,
# matches are dense enough that walking back from the newest version soon fills a page.
_RARE = 1500
# Listing the heads costs about as much as scanning four texts for each, even for a term that is everywhere.
_TEXTS_PER_HEAD = 4
_MOST_HEADS = 20_000
_FIRST_CHUNK = 60
_LARGEST_CHUNK = 2000

Position = tuple[datetime, str]


class Row(NamedTuple):
    created_at: datetime
    id: str
    memory_id: str
    store_id: str
    text_id: int | None
    path: str | None

    @property
    def position(self) -> Position:
        return self.created_at, self.id


@dataclass(frozen=True)
class Query:
    text: str
    history: bool = False
    whole_words: bool = False
    store_ids: tuple[str, ...] = ()
    author: str = ""
    since: datetime | None = None
    before: datetime | None = None

    @cached_property
    def matcher(self) -> Matcher:
        return for_search(self.text, self.whole_words)

    def in_scope(self, store_column: str) -> Q:
        if not self.store_ids:
            return Q()
        return Q((f"{store_column}__in", self.store_ids))

    def prefiltered(self) -> QuerySet[Version]:
        """Any version that may hold the text, whatever the other options."""
        keys = prefilter.for_search(self.matcher, *prefilter.VERSION)
        return Version.objects.filter(keys, redacted_at=None)

    def versions(self) -> QuerySet[Version]:
        found = self.prefiltered().filter(authors.written_by(self.author), self.in_scope("store_id"))
        if self.since:
            found = found.filter(created_at__gte=self.since)
        if self.before:
            found = found.filter(created_at__lt=self.before)
        if self.history:
            return found
        return found.filter(Exists(Memory.objects.filter(head_id=OuterRef("id"), deleted_at=None)))


def rows(versions: QuerySet[Version]) -> list[Row]:
    return [Row(*row) for row in versions.values_list(*Row._fields)]


def chunks(query: Query, after: Position | None = None) -> Iterator[list[Row]]:
    """The candidates that are older than `after`, in chunks that grow."""
    size = _FIRST_CHUNK
    rare = _rare(query)
    if rare is not None and after:
        rare = [row for row in rare if row.position < after]
    while True:
        if rare is None:
            chunk = _walk(query, after, size)
        else:
            chunk = rare[:size]
            del rare[:size]
        yield chunk
        if len(chunk) < size:
            return
        after = chunk[-1].position
        size = min(size * 2, _LARGEST_CHUNK)


def _rare(query: Query) -> list[Row] | None:
    """All the candidates, or None if they are too many to find this way.

    Of the words that few paths hold, either the content holds all or the path holds at least one.
    """
    holders = []
    content_keys = []
    for side in query.matcher.alternatives:
        in_paths = _few_paths(side)
        if not in_paths:
            return None
        holders += [Q(path_text_id__in=text_ids) for text_ids in in_paths.values() if text_ids]
        content_keys.append(prefilter.every_part(in_paths, prefilter.INDEX))
    keys = prefilter.any_of(content_keys)
    in_contents = _few(ContentIndex, [share & keys for share in _shares(query)])
    if in_contents is None:
        return None
    holders.append(Q(text_id__in=in_contents))
    found = {row for holder in holders for row in rows(query.versions().filter(holder))}
    return sorted(found, key=lambda row: row.position, reverse=True)


def _few_paths(side: Matcher) -> dict[Matcher, list[int]]:
    """The words that few paths hold, each with the ids of those paths."""
    found = {}
    for part in side.parts:
        text_ids = _few(PathIndex, [prefilter.every_part([part], prefilter.INDEX)])
        if text_ids is not None:
            found[part] = text_ids
    return found


def _shares(query: Query) -> list[Q]:
    """The contents to scan, a share per thread: only the heads' if those suffice and are few, or else all."""
    texts = prefilter.last_text_id()
    if not query.history:
        stores = Store.objects.filter(query.in_scope("id"))
        heads = stores.aggregate(count=Sum("memory_count", default=0))["count"]
        if heads <= min(texts / _TEXTS_PER_HEAD, _MOST_HEADS):
            live = Memory.objects.filter(query.in_scope("store_id"), deleted_at=None)
            return [Q(text_id__in=live.values("head__text_id"))]
    return prefilter.halves(0, texts)


def _few(index: type[ContentIndex | PathIndex], scans: list[Q]) -> list[int] | None:
    """The ids of the texts that pass any of the scans, or None if they are many."""

    def scan(keys: Q) -> list[int]:
        return list(index.objects.filter(keys).values_list("text_id", flat=True)[:_RARE])

    text_ids = [text_id for found in parallel(scan, scans) for text_id in found]
    if len(text_ids) >= _RARE:
        return None
    return text_ids


def _walk(query: Query, after: Position | None, size: int) -> list[Row]:
    if query.history:
        return rows(_older(query.versions(), "created_at", "id", after)[:size])
    # Heads can be a small part of all versions, so the walk is over memories.
    head_matches = Exists(query.versions().filter(id=OuterRef("head_id")))
    heads = _older(
        Memory.objects.filter(head_matches, query.in_scope("store_id")), "updated_at", "head_id", after
    )
    fields = ("updated_at", "head_id", "id", "store_id", "head__text_id", "path")
    return [Row(*row) for row in heads.values_list(*fields)[:size]]


def _older(found: QuerySet[Any], time: str, key: str, after: Position | None) -> QuerySet[Any]:
    if after:
        moment, last_key = after
        already_read = Q((time, moment), (f"{key}__gte", last_key))
        found = found.filter(Q((f"{time}__lte", moment))).exclude(already_read)
    return found.order_by(f"-{time}", f"-{key}")
