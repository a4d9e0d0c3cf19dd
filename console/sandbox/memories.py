"""Reading memories."""

import hashlib

from console.sandbox import checks
from console.sandbox.database import Row
from console.sandbox.errors import not_found
from console.sandbox.paging import Page
from console.sandbox.values import Json, stamp
from console.sandbox.versions import Versions, text_columns, text_fields


class Memories(Versions):
    def memory(self, store_id: str, memory_id: str, *, full: bool = True) -> Json:
        with self.db.reading():
            return _shape(self._memory_row(self._store_row(store_id), memory_id, full=full), store_id)

    def memories(self, store_id: str) -> list[Json]:
        """With content, in order of path."""
        return sorted(self.list_memories(store_id, Page(), full=True)["data"], key=lambda item: item["path"])

    def memory_at(self, store_id: str, path: str) -> Json:
        with self.db.reading():
            found = self._id_at(self._store_row(store_id)["number"], path)
            return self.memory(store_id, found or "")

    def list_memories(self, store_id: str, page: Page, *, full: bool, prefix: str = "/") -> Json:
        """In order of id, since the API promises no order and clients must not rely on one."""
        with self.db.reading():
            rows = self._rows_under(store_id, prefix, page, full=full)
        return page.answer(rows, lambda row: _shape(row, store_id), lambda row: (0, row["id"]))

    def list_children(self, store_id: str, page: Page, *, full: bool, prefix: str = "/") -> Json:
        """One level of the tree, with deeper memories rolled up into prefixes."""

        def shape(key: str) -> Json:
            if key in folders:
                return {"type": "memory_prefix", "path": folders[key]}
            return self.memory(store_id, key, full=full)

        folders: dict[str, str] = {}
        files = []
        with self.db.reading():
            for row in self._rows_under(store_id, prefix, Page(), full=False):
                name, slash, _ = row["path"].decode().removeprefix(prefix).partition("/")
                if slash:
                    folders[path_key(store_id + prefix + name).hex()] = f"{prefix}{name}/"
                else:
                    files.append(row["id"])
            keys = sorted(key for key in [*folders, *files] if not page.after or key > page.after[1])
            return page.answer(keys, shape, lambda key: (0, key))

    def _rows_under(self, store_id: str, prefix: str, page: Page, *, full: bool) -> list[Row]:
        store, after = self._store_row(store_id)["number"], page.after[1] if page.after else ""
        if checks.path_prefix(prefix) == "/":
            sql = f"{_select(full)} WHERE m.store = ? AND m.id > ? ORDER BY m.id LIMIT ?"
            return self.db.rows(sql, store, after, page.size + 1)
        inside = "SELECT memory_id FROM folders WHERE store = ? AND path_key = ? AND memory_id > ?"
        sql = f"{_select(full)} WHERE m.store = ? AND m.id IN ({inside} ORDER BY 1 LIMIT ?) ORDER BY m.id"
        return self.db.rows(sql, store, store, path_key(prefix[:-1]), after, page.size + 1)

    def _memory_row(self, store: Row, memory_id: str, *, full: bool) -> Row:
        if row := self.db.row(f"{_select(full)} WHERE m.store = ? AND m.id = ?", store["number"], memory_id):
            return row
        raise not_found("memory")

    def _id_at(self, store: int, path: str) -> str | None:
        row = self.db.row("SELECT id FROM memories WHERE store = ? AND path_key = ?", store, path_key(path))
        return row["id"] if row else None


def path_key(path: str) -> bytes:
    return hashlib.blake2b(path.encode(), digest_size=12).digest()


def _select(full: bool) -> str:
    return f"SELECT m.*, {text_columns(full)} FROM memories m JOIN texts t ON t.id = m.text"


def _shape(row: Row, store_id: str) -> Json:
    return {
        "type": "memory",
        "id": row["id"],
        "memory_store_id": store_id,
        "memory_version_id": row["head"],
        **text_fields(row),
        "created_at": stamp(row["created_at"]),
        "updated_at": stamp(row["updated_at"]),
    }
