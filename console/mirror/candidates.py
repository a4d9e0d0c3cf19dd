"""The versions that may match a search, newest first, fetched only as far as they are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Sum

from console.mirror import authors, prefilter
from console.models import ContentIndex, Memory, PathIndex, Store, Version
from console.text.matching import Matcher, for_search
from console.thread_pool import parallel

# Up to this many texts, a term is rare: one pass over the search forms finds them all. Beyond it,
# matches are dense enough that walking back from the newest version soon fills a page.
_RARE = 1500
# Listing the heads costs about as much as scanning four texts for each, even for a term that is everywhere.
_TEXTS_PER_HEAD, _MOST_HEADS = 4, 20_000
_WORTH_HALVING = 40_000
_FIRST_CHUNK, _LARGEST_CHUNK = 60, 2000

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

    def prefiltered(self) -> QuerySet[Version]:
        """Any version that may hold the text, whatever the other options."""
        keys = prefilter.every_part(self.matcher.parts, "content_index__form", "path_index__form")
        return Version.objects.filter(keys, redacted_at=None)

    def versions(self) -> QuerySet[Version]:
        found = self.prefiltered().filter(authors.written_by(self.author))
        options = {
            "store_id__in": self.store_ids,
            "created_at__gte": self.since,
            "created_at__lt": self.before,
        }
        found = found.filter(**{lookup: value for lookup, value in options.items() if value})
        if self.history:
            return found
        return found.filter(Exists(Memory.objects.filter(head_id=OuterRef("id"), deleted_at=None)))


def rows(versions: QuerySet[Version]) -> list[Row]:
    return [Row(*row) for row in versions.values_list(*Row._fields)]


def chunks(query: Query, after: Position | None = None) -> Iterator[list[Row]]:
    size = _FIRST_CHUNK
    rare = _rare(query)
    if rare is not None and after:
        rare = [row for row in rare if row.position < after]
    while True:
        if rare is None:
            chunk = _walk(query, after, size)
        else:
            chunk, rare = rare[:size], rare[size:]
        yield chunk
        if len(chunk) < size:
            return
        after, size = chunk[-1].position, min(size * 2, _LARGEST_CHUNK)


def _rare(query: Query) -> list[Row] | None:
    """Of the words that few paths hold, either the content holds all or the path holds at least one."""
    in_paths = {part: _few(PathIndex, [prefilter.may_match(part, "form")]) for part in query.matcher.parts}
    telling = {part: text_ids for part, text_ids in in_paths.items() if text_ids is not None}
    if not telling:
        return None
    keys = prefilter.every_part(telling, "form")
    in_contents = _few(ContentIndex, [share & keys for share in _shares(query)])
    if in_contents is None:
        return None
    lookups = [("text_id__in", in_contents), *(("path_text_id__in", ids) for ids in telling.values())]
    found = {row for lookup in lookups if lookup[1] for row in rows(query.versions().filter(Q(lookup)))}
    return sorted(found, key=lambda row: row.position, reverse=True)


def _shares(query: Query) -> list[Q]:
    """The contents to scan, a share per thread: only the heads' if those suffice and are few, or else all."""
    texts = ContentIndex.objects.aggregate(about=Max("text_id", default=0))["about"]
    if not query.history:
        stores = Store.objects.filter(id__in=query.store_ids) if query.store_ids else Store.objects.all()
        heads = stores.aggregate(count=Sum("memory_count", default=0))["count"]
        if heads <= min(texts / _TEXTS_PER_HEAD, _MOST_HEADS):
            live = Memory.objects.filter(deleted_at=None)
            live = live.filter(store_id__in=query.store_ids) if query.store_ids else live
            return [Q(text_id__in=live.values("head__text_id"))]
    return [Q(text_id__lt=texts // 2), Q(text_id__gte=texts // 2)] if texts > _WORTH_HALVING else [Q()]


def _few(forms: type[ContentIndex | PathIndex], scans: list[Q]) -> list[int] | None:
    def scan(keys: Q) -> list[int]:
        return list(forms.objects.filter(keys).values_list("text_id", flat=True)[:_RARE])

    text_ids = [text_id for found in parallel(scan, scans) for text_id in found]
    return text_ids if len(text_ids) < _RARE else None


def _walk(query: Query, after: Position | None, size: int) -> list[Row]:
    if query.history:
        return rows(_older(query.versions(), "created_at", "id", after)[:size])
    # Heads can be a small part of all versions, so the walk is over memories.
    heads = Memory.objects.filter(Exists(query.versions().filter(id=OuterRef("head_id"))))
    if query.store_ids:
        heads = heads.filter(store_id__in=query.store_ids)
    fields = ("updated_at", "head_id", "id", "store_id", "head__text_id", "path")
    return [Row(*row) for row in _older(heads, "updated_at", "head_id", after).values_list(*fields)[:size]]


def _older(found: QuerySet[Any], time: str, key: str, after: Position | None) -> QuerySet[Any]:
    if after:
        found = found.filter(**{f"{time}__lte": after[0]}).exclude(
            Q(**{time: after[0], f"{key}__gte": after[1]})
        )
    return found.order_by(f"-{time}", f"-{key}")
