"""Reading memories."""

import hashlib

from console.sandbox import checks
from console.sandbox.database import Row
from console.sandbox.errors import not_found
from console.sandbox.paging import Page
from console.sandbox.values import Json, stamp
from console.sandbox.versions import Versions, text_columns, text_fields

_EARLY_MICROSECONDS = 40
_PATH_BEFORE = """
SELECT t.path FROM versions v LEFT JOIN texts t ON t.id = v.text
WHERE v.store = ? AND v.memory_id = ? AND v.created_at <= ? ORDER BY v.created_at DESC LIMIT 1
"""


class Memories(Versions):
    def memory(self, store_id: str, memory_id: str, *, full: bool = True) -> Json:
        with self.db.read_transaction():
            return self._shape_memory(
                self._memory_row(self._store_row(store_id), memory_id, full=full), store_id
            )

    def memories(self, store_id: str) -> list[Json]:
        """With content, in order of path."""
        return sorted(self.list_memories(store_id, Page(), full=True)["data"], key=lambda item: item["path"])

    def memory_at(self, store_id: str, path: str) -> Json:
        with self.db.read_transaction():
            found = self._id_at(self._store_row(store_id)["number"], path)
            return self.memory(store_id, found or "")

    def list_memories(self, store_id: str, page: Page, *, full: bool, prefix: str = "/") -> Json:
        """In order of id, since the API promises no order and clients must not rely on one."""
        with self.db.read_transaction():
            started = self._listing_start(page)
            rows = self._rows_under(store_id, prefix, page, full=full)
            listing = page.answer(
                rows, lambda row: self._shape_memory(row, store_id), lambda row: (started, row["id"])
            )
            if started:
                renamed = {row["id"] for row in rows if self._renamed_since(row, started)}
                listing["data"] = [memory for memory in listing["data"] if memory["id"] not in renamed]
        return listing

    def _listing_start(self, page: Page) -> int:
        """When the first page was read, which the cursor carries. It is 0 unless a quirk needs it."""
        if not self.quirks.listing_skips_renamed:
            return 0
        if page.after:
            return page.after[0]
        return self._time(None)

    def _renamed_since(self, memory: Row, time: int) -> bool:
        before = self.db.row(_PATH_BEFORE, memory["store"], memory["id"], time)
        return before is not None and before["path"] not in (None, memory["path"])

    def list_children(self, store_id: str, page: Page, *, full: bool, prefix: str = "/") -> Json:
        """One level of the tree, with deeper memories rolled up into prefixes."""

        def shape(key: str) -> Json:
            if key in folders:
                return {"type": "memory_prefix", "path": folders[key]}
            return self.memory(store_id, key, full=full)

        folders: dict[str, str] = {}
        files = []
        with self.db.read_transaction():
            for row in self._rows_under(store_id, prefix, Page(), full=False):
                name, slash, _ = row["path"].decode().removeprefix(prefix).partition("/")
                if slash:
                    folders[path_key(store_id + prefix + name).hex()] = f"{prefix}{name}/"
                else:
                    files.append(row["id"])
            keys = sorted(key for key in [*folders, *files] if key > page.after_id)
            return page.answer(keys, shape, lambda key: (0, key))

    def _rows_under(self, store_id: str, prefix: str, page: Page, *, full: bool) -> list[Row]:
        store = self._store_row(store_id)["number"]
        after = page.after_id
        if checks.path_prefix(prefix) == "/":
            sql = f"{_select(full)} WHERE m.store = ? AND m.id > ? ORDER BY m.id LIMIT ?"
            return self.db.rows(sql, store, after, page.size + 1)
        inside = "SELECT memory_id FROM folders WHERE store = ? AND path_key = ? AND memory_id > ?"
        sql = f"{_select(full)} WHERE m.store = ? AND m.id IN ({inside} ORDER BY 1 LIMIT ?) ORDER BY m.id"
        return self.db.rows(sql, store, store, path_key(prefix[:-1]), after, page.size + 1)

    def _memory_row(self, store: Row, memory_id: str, *, full: bool) -> Row:
        row = self.db.row(f"{_select(full)} WHERE m.store = ? AND m.id = ?", store["number"], memory_id)
        if row is None:
            raise not_found("memory")
        return row

    def _id_at(self, store: int, path: str) -> str | None:
        row = self.db.row("SELECT id FROM memories WHERE store = ? AND path_key = ?", store, path_key(path))
        return row["id"] if row else None

    def _shape_memory(self, row: Row, store_id: str) -> Json:
        early = _EARLY_MICROSECONDS if self.quirks.updated_at_early else 0
        return {
            "type": "memory",
            "id": row["id"],
            "memory_store_id": store_id,
            "memory_version_id": row["head"],
            **text_fields(row),
            "created_at": stamp(row["created_at"] - early),
            "updated_at": stamp(row["updated_at"] - early),
        }


def path_key(path: str) -> bytes:
    return hashlib.blake2b(path.encode(), digest_size=12).digest()


def _select(full: bool) -> str:
    return f"SELECT m.*, {text_columns(full)} FROM memories m JOIN texts t ON t.id = m.text"
