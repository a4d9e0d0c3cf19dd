"""Puts what the API returned into the mirror.

Replies can arrive late and out of order. So a redacted version never gets text back, a deleted
memory never returns, a head only moves forward, and a store that is gone takes no rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from console.api import records
from console.db import files
from console.db.transactions import upsert, write_transaction
from console.mirror import head_moves, purge, texts
from console.models import Memory, Store, Tombstone, Version
from console.text.matching import search_form

_LISTED = ("operation", "created_at", "actor_type", "actor_id", "listed")


class _Known(NamedTuple):
    listed: bool
    redacted_at: datetime | None
    text_id: int | None
    created_at: datetime


# Is given pairs of a store id and a version id. An empty version id stands for the store's own details.
ArrivalHook = Callable[[list[tuple[str, str]]], None]
_arrival_hooks: list[ArrivalHook] = []
ChangeHook = Callable[[set[str]], None]
_change_hooks: list[ChangeHook] = []
DetailsHook = Callable[[Store], None]
_details_hooks: list[DetailsHook] = []
# Is given stores from the API, and returns the ids of those that must stay out of the mirror.
IgnoreHook = Callable[[Sequence[records.Store]], set[str]]
_ignore_hooks: list[IgnoreHook] = []


def on_arrival(hook: ArrivalHook) -> ArrivalHook:
    """Registers a function that is told of new text, in the transaction that stores it."""
    _arrival_hooks.append(hook)
    return hook


def on_change(hook: ChangeHook) -> ChangeHook:
    """Registers a function that is given the ids of memories whose rows changed, in that transaction."""
    _change_hooks.append(hook)
    return hook


def on_new_details(hook: DetailsHook) -> DetailsHook:
    """Registers a function that is given a store as it was before its own details changed."""
    _details_hooks.append(hook)
    return hook


def ignores(hook: IgnoreHook) -> IgnoreHook:
    """Registers a function that picks stores which are never copied."""
    _ignore_hooks.append(hook)
    return hook


def _announce_change(memory_ids: set[str]) -> None:
    for hook in _change_hooks:
        hook(memory_ids)


def _announce(arrivals: list[tuple[str, str]]) -> None:
    if arrivals:
        for hook in _arrival_hooks:
            hook(arrivals)


def stores(found: Sequence[records.Store], *, asked_at: datetime) -> None:
    """`asked_at` is when the request left. A row written since then knows better."""
    ignored = {store_id for hook in _ignore_hooks for store_id in hook(found)}
    found = [store for store in found if store.id not in ignored]
    ids = [store.id for store in found]
    with write_transaction():
        known = Store.objects.in_bulk(ids)
        buried = set(Tombstone.objects.filter(store_id__in=ids).values_list("store_id", flat=True))
        new = []
        for record in found:
            fresh = _store_row(record)
            old = known.get(record.id)
            if old is None:
                if record.id not in buried:
                    new.append(fresh)
            elif not asked_at < old.seen_at <= timezone.now() and old.updated_at <= record.updated_at:
                _update_store(old, fresh)
        Store.objects.bulk_create(new, ignore_conflicts=True)
        _announce([(store.id, "") for store in new])


def _store_row(record: records.Store) -> Store:
    fields = ("id", "name", "description", "metadata", "created_at", "updated_at", "archived_at")
    store = Store(**{field: getattr(record, field) for field in fields}, seen_at=timezone.now())
    store.form = " ".join(map(search_form, store.texts))
    return store


def _update_store(old: Store, fresh: Store) -> None:
    fresh.archived_at = fresh.archived_at or old.archived_at
    if (old.texts, old.updated_at, old.archived_at) != (fresh.texts, fresh.updated_at, fresh.archived_at):
        fields = ("name", "description", "metadata", "form", "updated_at", "archived_at", "seen_at")
        Store.objects.filter(id=old.id).update(**{field: getattr(fresh, field) for field in fields})
        if old.texts != fresh.texts:
            for hook in _details_hooks:
                hook(old)
            purge.owe_routine_scrub()
            _announce([(old.id, "")])


def versions(store_id: str, found: Sequence[records.Version]) -> None:
    # Checked before taking the write lock, so that a page which learns nothing waits for nobody.
    known = _known(found)
    if news := [record for record in found if _is_news(record, known.get(record.id))]:
        _keep(store_id, news, listed=True)


def heads(store_id: str, found: Sequence[records.Memory]) -> None:
    settled = Memory.objects.filter(id__in=[memory.id for memory in found], unsure=False)
    has_text = dict(settled.values_list("head_id", "head__text_id"))
    news = []
    for memory in found:
        brings_text = memory.content is not None and not has_text.get(memory.head_id)
        if brings_text or memory.head_id not in has_text:
            news.append(_head_version(memory))
    if news:
        _keep(store_id, news, listed=False)


def deletion(store_id: str, memory_id: str, *, by: str = "") -> None:
    """The API says that the memory is gone. Its `deleted` version may not be listed yet."""
    with write_transaction():
        memory = Memory.objects.filter(id=memory_id)
        live = memory.filter(deleted_at=None)
        purge.keep_in_trash(live.values_list("head_id", flat=True))
        live.update(deleted_at=timezone.now(), unsure=False)
        if by:
            memory.update(deleted_by=by)
            _credit_deletions([memory_id])
        purge.settle_paths([memory_id])
        _recount(store_id)
        _announce_change({memory_id})


def _head_version(memory: records.Memory) -> records.Version:
    operation = "created" if memory.created_at == memory.updated_at else "modified"
    return records.Version(
        id=memory.head_id,
        store_id=memory.store_id,
        memory_id=memory.id,
        operation=operation,
        path=memory.path,
        content=memory.content,
        sha=memory.sha,
        size=memory.size,
        created_at=memory.updated_at,
    )


def _known(found: Sequence[records.Version]) -> dict[str, _Known]:
    rows = Version.objects.filter(id__in=[record.id for record in found])
    return {row[0]: _Known(*row[1:]) for row in rows.values_list("id", *_Known._fields)}


def _is_news(record: records.Version, known: _Known | None) -> bool:
    if known is None or not known.listed:
        return True
    if known.redacted_at:
        return False
    return record.redacted_at is not None or (record.content is not None and known.text_id is None)


def _keep(store_id: str, found: Sequence[records.Version], *, listed: bool) -> None:
    with write_transaction():
        if not Store.objects.filter(id=store_id).exists():
            return
        known = _known(found)
        if not listed:
            found = [_with_known_time(record, known.get(record.id)) for record in found]
        redacted_before = {version_id for version_id, row in known.items() if row.redacted_at}
        redacted_now = [record for record in found if record.redacted_at]
        redacted = redacted_before | {record.id for record in redacted_now}

        _write_rows(found, redacted, listed=listed)
        moved = head_moves.move(store_id, found, redacted, certain=not listed)
        _credit_deletions([record.memory_id for record in found if record.operation == "deleted"])
        to_purge = [record for record in redacted_now if record.id in known.keys() - redacted_before]
        purge.redacted(to_purge)
        readable = [record for record in found if record.id not in redacted]
        _announce(
            [(store_id, record.id) for record in readable if _brings_text(record, known.get(record.id))]
        )
        if moved:
            _recount(store_id, max(record.created_at for record in found))
        _announce_change({record.memory_id for record in found})
    if any(record.id in known for record in redacted_now):
        files.checkpoint()


def _brings_text(record: records.Version, known: _Known | None) -> bool:
    return known is None or (record.content is not None and known.text_id is None)


def _with_known_time(head: records.Version, known: _Known | None) -> records.Version:
    """A head comes with its memory's time, which is only close to its own."""
    if known is None:
        return head
    return replace(head, created_at=known.created_at)


def _write_rows(found: Sequence[records.Version], redacted: set[str], *, listed: bool) -> None:
    readable = [record for record in found if record.id not in redacted]
    contents: dict[str, str | None] = {}
    for record in readable:
        if record.sha and contents.get(record.sha) is None:
            contents[record.sha] = record.content
    text_ids = texts.keep(contents, {record.path for record in readable if record.path})

    from_listing = _LISTED if listed else ()
    blank_rows = [_blank_row(record, listed=listed) for record in found if record.id in redacted]
    upsert(Version, blank_rows, update=from_listing or ["id"])
    rows = [_blank_row(record, listed=listed) | _text_columns(record, text_ids) for record in readable]
    upsert(Version, rows, update=[*from_listing, "text_id"])


def _blank_row(record: records.Version, *, listed: bool) -> dict[str, Any]:
    """The columns that a redaction leaves."""
    return {
        "id": record.id,
        "store_id": record.store_id,
        "memory_id": record.memory_id,
        "operation": record.operation,
        "created_at": record.created_at,
        "actor_type": record.created_by.type,
        "actor_id": record.created_by.id,
        "listed": listed,
        "seen_at": timezone.now(),
        "redacted_at": record.redacted_at,
        "redactor_type": record.redacted_by.type,
        "redactor_id": record.redacted_by.id,
    }


def _text_columns(record: records.Version, text_ids: dict[str, int]) -> dict[str, Any]:
    columns: dict[str, Any] = dict.fromkeys(("path", "path_text_id", "sha", "size", "text_id"))
    if record.path:
        columns.update(path=record.path, path_text_id=text_ids[texts.path_key(record.path)])
    if record.sha:
        columns.update(sha=record.sha, size=record.size, text_id=text_ids.get(record.sha))
    return columns


def _credit_deletions(memory_ids: list[str]) -> None:
    """A delete's reply names no version, so the memory remembers who did it until that is listed."""
    if not memory_ids:
        return
    for memory in Memory.objects.filter(id__in=memory_ids).exclude(deleted_by=""):
        memory.versions.filter(operation="deleted").update(written_by=memory.deleted_by)


def _recount(store_id: str, written_at: datetime | None = None) -> None:
    store = Store.objects.filter(id=store_id)
    store.update(memory_count=Memory.objects.filter(store_id=store_id, deleted_at=None).count())
    if written_at:
        store.exclude(last_write_at__gte=written_at).update(last_write_at=written_at)
