"""Memory versions: reading, redaction and expiry."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from console.api.limits import RETENTION_DAYS
from console.sandbox.base import position
from console.sandbox.database import Row
from console.sandbox.errors import not_found
from console.sandbox.paging import Page, Where
from console.sandbox.stores import Stores
from console.sandbox.values import DAY, Author, Json, optional_stamp, pack_actor, stamp, unpack_actor

RETENTION = RETENTION_DAYS * DAY
KEPT_WHILE_LIVE = 3

_SOMEONE_ELSE = {"type": "user_actor", "user_id": "user_01SandboxAdministrator00"}
_EXPIRED = """
SELECT v.id FROM (
    SELECT *, row_number() OVER (PARTITION BY store, memory_id ORDER BY created_at DESC, id DESC) AS recency
    FROM versions
) v LEFT JOIN memories m ON m.store = v.store AND m.id = v.memory_id
WHERE v.created_at < ? AND (? OR m.id IS NULL OR (v.recency > ? AND v.id != m.head))
"""


class Versions(Stores):
    def version(self, store_id: str, version_id: str, *, full: bool = True) -> Json:
        with self.db.read_transaction():
            return _shape(self._version_row(store_id, version_id, full=full), store_id)

    def versions(self, store_id: str, memory_id: str | None = None) -> list[Json]:
        """Newest first, with content, and never held back by `listing_lag`."""
        return list(self.list_versions(store_id, Page(), full=True, memory_id=memory_id, lag=False)["data"])

    def list_versions(
        self,
        store_id: str,
        page: Page,
        *,
        full: bool,
        memory_id: str | None = None,
        operation: str | None = None,
        actors: Sequence[Json] = (),
        lag: bool = True,
    ) -> Json:
        where = Where().add("v.memory_id = ?", memory_id).add("v.operation = ?", operation)
        for actor in actors:
            where.add("v.created_by = ?", pack_actor(actor))
        if lag and self.quirks.listing_lag:
            where.add("v.listed_at <= ?", self.now())
        index = _narrowest_index(memory_id, actors, operation)
        with self.db.read_transaction():
            where.add("v.store = ?", self._store_row(store_id)["number"])
            rows = self.db.rows(f"{_select(index, full)} {page.by_time(where, 'v')}", *where.values)
        return page.answer(rows, lambda row: _shape(row, store_id), position)

    def redact(self, store_id: str, version_id: str, by: Author = None, at: datetime | None = None) -> Json:
        with self.db.write_transaction():
            row = self._version_row(store_id, version_id, full=False)
            self._check_redactable(row)
            if row["redacted_at"] is None:
                self.db.run(
                    "UPDATE versions SET redacted_at = ?, redacted_by = ? WHERE id = ?",
                    self._time(at),
                    pack_actor(by or _SOMEONE_ELSE),
                    version_id,
                )
                self._drop_text(row)
            return self.version(store_id, version_id)

    def expire(self, version_ids: Iterable[str]) -> None:
        """Drops these versions whatever their age."""
        with self.db.write_transaction():
            ids = list(version_ids)
            for version_id in ids:
                if not self._is_head(version_id):
                    self.db.erase_texts("SELECT text FROM versions WHERE id = ?", version_id)
                elif not self.quirks.heads_expire:
                    raise self._refusal("The head of a live memory never expires.")
                self.db.run("DELETE FROM versions WHERE id = ?", version_id)

    def expire_old(self) -> int:
        """Drops what is past retention, but for a live memory's most recent versions. Returns how many."""
        with self.db.write_transaction():
            rows = self.db.rows(_EXPIRED, self.now() - RETENTION, self.quirks.heads_expire, KEPT_WHILE_LIVE)
            self.expire(row["id"] for row in rows)
        return len(rows)

    def _drop_text(self, row: Row) -> None:
        if not self.quirks.redaction_keeps_text:
            self.db.run("UPDATE versions SET text = NULL WHERE id = ?", row["id"])
            self.db.erase_texts("?", row["text"])

    def _version_row(self, store_id: str, version_id: str, *, full: bool) -> Row:
        store = self._store_row(store_id)["number"]
        row = self.db.row(f"{_select('id', full)} WHERE v.id = ? AND v.store = ?", version_id, store)
        if row is None:
            raise not_found("memory version")
        return row

    def _is_head(self, version_id: str) -> bool:
        sql = "SELECT m.head FROM versions v JOIN memories m ON m.store = v.store AND m.id = v.memory_id"
        row = self.db.row(f"{sql} WHERE v.id = ?", version_id)
        return row is not None and row["head"] == version_id

    def _check_redactable(self, row: Row) -> None:
        if self._is_head(row["id"]) and not self.quirks.heads_redactable:
            raise self._refusal("The current version of a live memory cannot be redacted.")
        if row["redacted_at"] is not None and self.quirks.redact_twice_fails:
            raise self._refusal("The version is already redacted.")
        if row["operation"] == "deleted" and not self.quirks.deleted_versions_redactable:
            raise self._refusal("A version that records a deletion cannot be redacted.")


def text_columns(full: bool) -> str:
    content = "t.content" if full else "NULL"
    return f"t.path, t.digest, length(t.content) AS size, {content} AS content"


def text_fields(row: Row) -> Json:
    digest = row["digest"]
    return {
        "path": _decoded(row["path"]),
        "content": _decoded(row["content"]),
        "content_sha256": None if digest is None else digest.hex(),
        "content_size_bytes": row["size"],
    }


def _decoded(value: bytes | None) -> str | None:
    if value is None:
        return None
    return value.decode()


def _narrowest_index(memory_id: str | None, actors: Sequence[Json], operation: str | None) -> str:
    if memory_id:
        return "memory"
    if actors:
        return "actor"
    if operation:
        return "operation"
    return "time"


def _select(index: str, full: bool) -> str:
    source = f"versions v INDEXED BY versions_by_{index} LEFT JOIN texts t ON t.id = v.text"
    return f"SELECT v.*, {text_columns(full)} FROM {source}"


def _shape(row: Row, store_id: str) -> Json:
    return {
        "type": "memory_version",
        "id": row["id"],
        "memory_id": row["memory_id"],
        "memory_store_id": store_id,
        "operation": row["operation"],
        **text_fields(row),
        "created_at": stamp(row["created_at"]),
        "created_by": unpack_actor(row["created_by"]),
        "redacted_at": optional_stamp(row["redacted_at"]),
        "redacted_by": unpack_actor(row["redacted_by"]),
    }
