"""Agents, environments, sessions and dreams are kept whole, as the JSON that the API returns."""

import json
from collections.abc import Sequence
from datetime import datetime

from console.sandbox.base import Base, position
from console.sandbox.errors import not_found
from console.sandbox.paging import Page, Where
from console.sandbox.values import Json, micros, stamp


class Documents(Base):
    def document(self, kind: str, document_id: str) -> Json:
        with self.db.read_transaction():
            row = self.db.row("SELECT body FROM documents WHERE id = ? AND kind = ?", document_id, kind)
        if row is None:
            raise not_found(kind)
        return dict(json.loads(row["body"]))

    def documents(self, kind: str) -> list[Json]:
        return list(self.list_documents(kind, Page(), include_archived=True)["data"])

    def list_documents(
        self,
        kind: str,
        page: Page,
        *,
        include_archived: bool,
        statuses: Sequence[str] = (),
        linked_to: Sequence[str] = (),
    ) -> Json:
        where = Where()
        if linked_to:
            # The plus sign keeps SQLite off the index of all documents, as a link names only a few.
            where.add("+d.kind = ?", kind)
        else:
            where.add("d.kind = ?", kind)
        if not include_archived:
            where.add("NOT d.archived")
        if statuses:
            where.add(f"d.status IN ({', '.join('?' * len(statuses))})", *statuses)
        for target in linked_to:
            where.add("d.id IN (SELECT document FROM links WHERE target = ?)", target)
        with self.db.read_transaction():
            rows = self.db.rows(f"SELECT * FROM documents d {page.by_time(where, 'd')}", *where.values)
        return page.answer(rows, lambda row: json.loads(row["body"]), position)

    def _save(self, document: Json) -> Json:
        created_at = micros(datetime.fromisoformat(document["created_at"]))
        self.db.run(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)",
            document["id"],
            document["type"],
            created_at,
            document.get("status"),
            document["archived_at"] is not None,
            json.dumps(document, ensure_ascii=False),
        )
        return document

    def _new_times(self, at: datetime | None) -> Json:
        time = stamp(self._time(at))
        return {"created_at": time, "updated_at": time, "archived_at": None}
