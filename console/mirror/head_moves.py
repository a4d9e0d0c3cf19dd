"""Works out each memory's head from versions that arrive in any order."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from console.api import records
from console.db.transactions import upsert
from console.mirror import purge
from console.models import Memory

Row = dict[str, Any]

_COLUMNS = ("head_id", "path", "folder", "form", "sha", "size", "updated_at", "deleted_at", "unsure")
# A memory's `updated_at`, which stands in for its head's time until that is listed, can be slightly early.
_TIME_SLACK = timedelta(milliseconds=10)


def move(store_id: str, found: Sequence[records.Version], redacted: set[str], *, certain: bool) -> bool:
    """True if a memory changed. `certain` says that the API itself named these versions as heads."""
    rows = Memory.objects.filter(id__in={record.memory_id for record in found}).values("id", *_COLUMNS)
    before: dict[str, Row] = {row["id"]: dict(row) for row in rows}
    after = {memory_id: dict(row) for memory_id, row in before.items()}
    for record in found:
        blank = {"id": record.memory_id, **dict.fromkeys(_COLUMNS), "unsure": False}
        memory = after.setdefault(record.memory_id, blank)
        _advance(memory, record, redacted=record.id in redacted, certain=certain)

    changed = [row for memory_id, row in after.items() if row != before.get(memory_id)]
    upsert(Memory, [row | {"store_id": store_id, "deleted_by": ""} for row in changed], update=_COLUMNS)
    if unseated := [old["head_id"] for old in before.values() if _lost_head(old, after[old["id"]])]:
        purge.keep_in_trash(unseated)
    if deleted := [row["id"] for row in after.values() if row["deleted_at"]]:
        purge.settle_paths(deleted)
    return bool(changed)


def _lost_head(old: Row, new: Row) -> bool:
    if old["deleted_at"] or not old["head_id"]:
        return False
    return bool(new["deleted_at"] or new["head_id"] != old["head_id"])


def _advance(memory: Row, record: records.Version, *, redacted: bool, certain: bool) -> None:
    if record.operation == "deleted":
        memory["deleted_at"] = record.created_at
        memory["updated_at"] = memory["updated_at"] or record.created_at
        memory["unsure"] = False
        return
    if memory["head_id"] in (None, record.id):
        still_unsure = memory["unsure"] and not certain
        _set_head(memory, record, redacted=redacted, unsure=still_unsure)
        return

    older_by = memory["updated_at"] - record.created_at
    tied = older_by == timedelta()
    # This is either the head or a late reply, so it is believed when the API says it a second time.
    nearly_tied = certain and older_by <= _TIME_SLACK
    if older_by < timedelta() or (certain and tied) or (nearly_tied and memory["unsure"]):
        _set_head(memory, record, redacted=redacted, unsure=False)
    elif (tied or nearly_tied) and not memory["deleted_at"]:
        memory["unsure"] = True


def _set_head(memory: Row, record: records.Version, *, redacted: bool, unsure: bool) -> None:
    path = None if redacted else record.path
    memory.update(purge.path_columns(path), head_id=record.id, updated_at=record.created_at)
    memory["sha"] = record.sha if path else None
    memory["size"] = record.size if path else None
    # A live memory's head cannot be redacted, so there is a later version that was not seen.
    memory["unsure"] = (unsure or redacted) and not memory["deleted_at"]
