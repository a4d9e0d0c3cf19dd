"""Puts what the API returned into the mirror.

Replies can arrive late and out of order. So a redacted version never gets text back, a deleted
memory never returns, a head only moves forward, and a store that is gone takes no rows.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from console.api import records
from console.db import files
from console.db.transactions import upsert, write_transaction
from console.mirror import purge, texts
from console.models import Memory, Store, Tombstone, Version
from console.text.matching import search_form

_LISTED = ("operation", "created_at", "actor_type", "actor_id", "listed")
_HEAD = ("head_id", "path", "folder", "form", "sha", "size", "updated_at", "deleted_at", "unsure")


class _Known(NamedTuple):
    listed: bool
    redacted_at: datetime | None
    text_id: int | None


def stores(found: Sequence[records.Store], *, asked_at: datetime) -> None:
    """`asked_at` is when the request left. A row written since then knows better."""
    ids = [store.id for store in found]
    with write_transaction():
        known = Store.objects.in_bulk(ids)
        buried = set(Tombstone.objects.filter(store_id__in=ids).values_list("store_id", flat=True))
        new = []
        for record in found:
            fresh = _store_row(record)
            old = known.get(record.id)
            if old is None:
                new += [] if record.id in buried else [fresh]
            elif old.seen_at <= asked_at and old.updated_at <= record.updated_at:
                _update_store(old, fresh)
        Store.objects.bulk_create(new, ignore_conflicts=True)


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
            purge.owe_routine_scrub()


def versions(store_id: str, found: Sequence[records.Version]) -> None:
    # Checked before taking the write lock, so that a page which learns nothing waits for nobody.
    known = _known(found)
    if news := [record for record in found if _is_news(record, known.get(record.id))]:
        _keep(store_id, news, listed=True)


def heads(store_id: str, found: Sequence[records.Memory]) -> None:
    settled = Memory.objects.filter(id__in=[memory.id for memory in found], unsure=False)
    has_text = dict(settled.values_list("head_id", "head__text_id"))
    news = [
        m for m in found if m.head_id not in has_text or (m.content is not None and not has_text[m.head_id])
    ]
    if news:
        _keep(store_id, [_head_version(memory) for memory in news], listed=False)


def deletion(store_id: str, memory_id: str, *, by: str = "") -> None:
    """The API says that the memory is gone. Its `deleted` version may not be listed yet."""
    with write_transaction():
        memory = Memory.objects.filter(id=memory_id)
        memory.filter(deleted_at=None).update(deleted_at=timezone.now(), unsure=False)
        if by:
            memory.update(deleted_by=by)
            _credit_deletions([memory_id])
        purge.settle_paths([memory_id])
        _recount(store_id)


def _head_version(memory: records.Memory) -> records.Version:
    operation = "created" if memory.created_at == memory.updated_at else "modified"
    return records.Version(
        memory.head_id, memory.store_id, memory.id, operation,
        memory.path, memory.content, memory.sha, memory.size, memory.updated_at,
    )  # fmt: skip


def _known(found: Sequence[records.Version]) -> dict[str, _Known]:
    rows = Version.objects.filter(id__in=[record.id for record in found])
    return {row[0]: _Known(*row[1:]) for row in rows.values_list("id", "listed", "redacted_at", "text_id")}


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
        redacted = {r.id for r in found if r.redacted_at or (r.id in known and known[r.id].redacted_at)}
        readable = [record for record in found if record.id not in redacted]
        contents: dict[str, str | None] = {r.sha: None for r in readable if r.sha}
        contents |= {r.sha: r.content for r in readable if r.sha and r.content is not None}
        text_ids = texts.keep(contents, {record.path for record in readable if record.path})
        rows = [_version_row(r, text_ids, listed=listed, redacted=r.id in redacted) for r in found]
        upsert(Version, [row for row in rows if row["id"] in redacted], update=_LISTED if listed else ["id"])
        changing = (*_LISTED, "text_id") if listed else ("text_id",)
        upsert(Version, [row for row in rows if row["id"] not in redacted], update=changing)
        moved = _move_heads(store_id, found, redacted, certain=not listed)
        _credit_deletions([record.memory_id for record in found if record.operation == "deleted"])
        purge.redacted([r for r in found if r.redacted_at and r.id in known and not known[r.id].redacted_at])
        if moved:
            _recount(store_id, max(record.created_at for record in found))
    if any(record.redacted_at and record.id in known for record in found):
        files.checkpoint()


def _version_row(
    r: records.Version, text_ids: dict[str, int], *, listed: bool, redacted: bool
) -> dict[str, Any]:
    path, sha = (None, None) if redacted else (r.path, r.sha)
    return {
        "id": r.id,
        "store_id": r.store_id,
        "memory_id": r.memory_id,
        "operation": r.operation,
        "path": path,
        "path_text_id": text_ids[texts.path_key(path)] if path else None,
        "sha": sha,
        "size": r.size if sha else None,
        "text_id": text_ids.get(sha) if sha else None,
        "created_at": r.created_at,
        "actor_type": r.created_by.type,
        "actor_id": r.created_by.id,
        "listed": listed,
        "seen_at": timezone.now(),
        "redacted_at": r.redacted_at,
        "redactor_type": r.redacted_by.type,
        "redactor_id": r.redacted_by.id,
    }


def _move_heads(
    store_id: str, found: Sequence[records.Version], redacted: set[str], *, certain: bool
) -> bool:
    """True if a memory changed. `certain` says that the API itself named these versions as heads."""
    rows = Memory.objects.filter(id__in={record.memory_id for record in found}).values("id", *_HEAD)
    before: dict[str, dict[str, Any]] = {row["id"]: dict(row) for row in rows}
    after = {memory_id: dict(row) for memory_id, row in before.items()}
    for record in found:
        blank = {"id": record.memory_id, **dict.fromkeys(_HEAD), "unsure": False}
        _advance(after.setdefault(record.memory_id, blank), record, record.id in redacted, certain=certain)
    changed = [row for memory_id, row in after.items() if row != before.get(memory_id)]
    fixed = {"store_id": store_id, "deleted_by": ""}
    upsert(Memory, [row | fixed for row in changed], update=_HEAD)
    if deleted := [row["id"] for row in after.values() if row["deleted_at"]]:
        purge.settle_paths(deleted)
    return bool(changed)


def _advance(memory: dict[str, Any], record: records.Version, redacted: bool, *, certain: bool) -> None:
    at = record.created_at
    if record.operation == "deleted":
        memory.update(deleted_at=at, updated_at=memory["updated_at"] or at, unsure=False)
        return
    live = memory["deleted_at"] is None
    is_head = memory["head_id"] == record.id
    if (
        is_head
        or memory["head_id"] is None
        or at > memory["updated_at"]
        or (certain and at == memory["updated_at"])
    ):
        path = None if redacted else record.path
        # A live memory's head cannot be redacted, so there is a later version that was not seen.
        unsure = redacted or (is_head and memory["unsure"] and not certain)
        memory.update(head_id=record.id, updated_at=at, unsure=live and unsure)
        memory.update(purge.placed(path))
        memory.update(sha=record.sha if path else None, size=record.size if path else None)
    elif at == memory["updated_at"] and live:
        memory["unsure"] = True


def _credit_deletions(memory_ids: list[str]) -> None:
    """A delete's reply names no version, so the memory remembers who did it until that is listed."""
    deleted_here = Memory.objects.filter(id__in=memory_ids).exclude(deleted_by="") if memory_ids else ()
    for memory in deleted_here:
        memory.versions.filter(operation="deleted").update(written_by=memory.deleted_by)


def _recount(store_id: str, written_at: datetime | None = None) -> None:
    store = Store.objects.filter(id=store_id)
    store.update(memory_count=Memory.objects.filter(store_id=store_id, deleted_at=None).count())
    if written_at:
        store.exclude(last_write_at__gte=written_at).update(last_write_at=written_at)
