"""Which version brought in each line of a memory, or one passage of it."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from django.core.cache import cache
from django.db.models import Q

from console.api.limits import PAGE_SIZE
from console.mirror import live, timelines
from console.models import Memory, Text, Version
from console.text.blame import blame
from console.thread_pool import THREADS, batches

_CACHE_SECONDS = 3600
_TEXTS_AT_ONCE = 200
_FEW = 2 * THREADS


def _text_ids(memory: Memory, order: Sequence[str]) -> list[int | None]:
    """None for a version without text, or from before one that expired."""
    versions = memory.versions.all()
    if memory.expired_until:
        versions = versions.filter(Q(created_at__gt=memory.expired_until) | Q(id__in=order[-1:]))
    held = dict(versions.values_list("id", "text_id"))
    return [held.get(version_id) for version_id in order]


def _contents(text_ids: Sequence[int | None]) -> Iterator[str | None]:
    for some in batches(text_ids, _TEXTS_AT_ONCE):
        found = dict(Text.objects.filter(id__in=set(filter(None, some))).values_list("id", "content"))
        yield from (found.get(text_id) if text_id else None for text_id in some)


def origins(memory: Memory, order: Sequence[str]) -> list[int | None]:
    """For each line of the last version in `order`, the place there of the version that brought it in."""
    text_ids = _text_ids(memory, order)
    start_known = timelines.start_known(memory)
    # The answer holds only numbers, and a redaction changes the key.
    key = "blame:" + hashlib.sha256(repr((order[-1:], text_ids, start_known)).encode()).hexdigest()
    found: list[int | None] | None = cache.get(key)
    if found is None:
        found = blame(_contents(text_ids), start_known)
        cache.set(key, found, _CACHE_SECONDS)
    return found


def witnesses(found: Sequence[int | None], order: Sequence[str]) -> set[str]:
    """The versions on which a blame rests: each one that it names, and the one before.

    A line keeps its origin across a gap, so no other version's redaction would make it unknown.
    """
    return {order[at] for origin in set(found) if origin is not None for at in (origin, max(origin - 1, 0))}


def confirm(memory: Memory, last_id: str) -> None:
    """Checks a version and its witnesses live, and then any that take a purged one's place."""
    checked = live.history(memory.store_id, memory.id)
    listed_whole = False
    while True:
        order = timelines.ids(memory)
        if last_id not in order:
            return
        memory.refresh_from_db(fields=["expired_until"])
        order = order[: order.index(last_id) + 1]
        due = {last_id, *witnesses(origins(memory, order), order)} - checked
        if not due:
            return
        if len(due) > max(_FEW, len(order) // PAGE_SIZE) and not listed_whole:
            checked |= live.history(memory.store_id, memory.id, whole=True)
            listed_whole = True
            continue
        for some in batches(due):
            live.checked(memory.versions.filter(id__in=some))
        checked |= due


def introducer(memory: Memory, order: Sequence[str], passage: str) -> Version | None:
    """A version that added a passage which the last in `order` holds, found by halving. None if unknown."""
    text_ids = _text_ids(memory, order)

    def holds(text_id: int | None) -> bool:
        return passage in (next(_contents([text_id])) or "")

    at = bisect_left(text_ids, True, key=holds)
    known = at < len(order) and (text_ids[at - 1] is not None if at else timelines.start_known(memory))
    return memory.versions.filter(id=order[at]).first() if known else None
