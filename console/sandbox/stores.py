"""Memory stores."""

import json
from collections.abc import Mapping
from datetime import datetime

from console.api.limits import STORE_DESCRIPTION_CHARS
from console.sandbox import checks
from console.sandbox.base import Base, position
from console.sandbox.database import Row
from console.sandbox.errors import not_found
from console.sandbox.paging import Page, Where
from console.sandbox.values import Json, new_id, optional_stamp, stamp

_SELECT = "SELECT s.*, t.content FROM stores s JOIN texts t ON t.id = s.text"


class Stores(Base):
    def create_store(
        self,
        name: str,
        description: str = "",
        metadata: Mapping[str, str] | None = None,
        at: datetime | None = None,
    ) -> Json:
        details = _details(name, description, metadata)
        store_id = new_id("memstore")
        with self.db.write_transaction():
            time = self._time(at)
            self.db.run(
                "INSERT INTO stores (id, text, created_at, updated_at) VALUES (?, ?, ?, ?)",
                store_id,
                self.db.add_text(content=details),
                time,
                time,
            )
            return self.store(store_id)

    def store(self, store_id: str) -> Json:
        with self.db.read_transaction():
            return _shape(self._store_row(store_id))

    def stores(self) -> list[Json]:
        """Every store, archived ones too, newest first."""
        return list(self.list_stores(Page(), include_archived=True)["data"])

    def list_stores(self, page: Page, *, include_archived: bool) -> Json:
        where = Where()
        if not include_archived:
            where.add("s.archived_at IS NULL")
        with self.db.read_transaction():
            rows = self.db.rows(f"{_SELECT} {page.by_time(where, 's')}", *where.values)
        return page.answer(rows, _shape, position)

    def update_store(
        self,
        store_id: str,
        name: str | None = None,
        description: str | None = None,
        metadata: Mapping[str, str | None] | None = None,
        at: datetime | None = None,
    ) -> Json:
        with self.db.write_transaction():
            row = self._writable_store(store_id)
            old = _shape(row)
            details = _details(
                old["name"] if name is None else name,
                old["description"] if description is None else description,
                checks.merged_metadata(old["metadata"], metadata),
            )
            if details != row["content"]:
                self.db.erase_texts("?", row["text"])
                self.db.run(
                    "UPDATE stores SET text = ?, updated_at = ? WHERE id = ?",
                    self.db.add_text(content=details),
                    self._time(at),
                    store_id,
                )
            return self.store(store_id)

    def archive_store(self, store_id: str, at: datetime | None = None) -> Json:
        with self.db.write_transaction():
            time = self._time(at)
            self.db.run(
                "UPDATE stores SET archived_at = ?, updated_at = ? WHERE id = ? AND archived_at IS NULL",
                time,
                time,
                store_id,
            )
            return self.store(store_id)

    def delete_store(self, store_id: str) -> Json:
        with self.db.write_transaction():
            store = self._store_row(store_id)
            self.db.erase_texts("?", store["text"])
            self.db.erase_texts("SELECT text FROM versions WHERE store = ?", store["number"])
            for table in ("versions", "memories", "folders"):
                self.db.run(f"DELETE FROM {table} WHERE store = ?", store["number"])
            self.db.run("DELETE FROM stores WHERE id = ?", store_id)
        return {"id": store_id, "type": "memory_store_deleted"}

    def _store_row(self, store_id: str) -> Row:
        row = self.db.row(f"{_SELECT} WHERE s.id = ?", store_id)
        if row is None:
            raise not_found("memory store")
        return row

    def _writable_store(self, store_id: str) -> Row:
        row = self._store_row(store_id)
        if row["archived_at"] is not None:
            raise self._refusal("The memory store is archived.")
        return row


def _details(name: object, description: object, metadata: object) -> bytes:
    details = {
        "name": checks.store_name(name),
        "description": checks.text(description, "description", most=STORE_DESCRIPTION_CHARS),
        "metadata": checks.metadata(metadata),
    }
    return json.dumps(details, ensure_ascii=False).encode()


def _shape(row: Row) -> Json:
    return {
        "type": "memory_store",
        "id": row["id"],
        **json.loads(row["content"]),
        "created_at": stamp(row["created_at"]),
        "updated_at": stamp(row["updated_at"]),
        "archived_at": optional_stamp(row["archived_at"]),
    }
