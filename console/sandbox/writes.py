"""Creating, updating and deleting memories. Each change writes one version."""

import hashlib
from datetime import datetime
from typing import NamedTuple

from console.api.paths import ancestors
from console.sandbox import checks
from console.sandbox.database import Row
from console.sandbox.errors import Refusal, invalid
from console.sandbox.memories import Memories, path_key
from console.sandbox.values import SECOND, Author, Json, new_id, pack_actor
from console.sandbox.versions import RETENTION


class _Change(NamedTuple):
    operation: str
    path: str
    content: bytes | None
    actor: str | None
    time: int


class Writes(Memories):
    def create_memory(
        self, store_id: str, path: str, content: str, by: Author = None, at: datetime | None = None
    ) -> Json:
        path = checks.path(path)
        data = checks.content(content)
        memory_id = new_id("mem")
        with self.db.write_transaction():
            store = self._writable_store(store_id)
            self._check_free(store, path, memory_id)
            if store["memory_count"] >= self.quirks.capacity:
                raise self._refusal(f"The memory store is full: it holds {self.quirks.capacity:,} memories.")
            change = _Change("created", path, data, pack_actor(by), self._time(at))
            head, text = self._add_version(store, memory_id, change)
            self.db.run(
                "INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?)",
                store["number"],
                memory_id,
                path_key(path),
                head,
                text,
                change.time,
                change.time,
            )
            self._move(store, memory_id, old=None, new=path)
            return self.memory(store_id, memory_id)

    def update_memory(
        self,
        store_id: str,
        memory_id: str,
        content: str | None = None,
        path: str | None = None,
        by: Author = None,
        at: datetime | None = None,
        expected_sha256: str | None = None,
    ) -> Json:
        if content is None and path is None:
            raise invalid("Give content, a path or both.")
        with self.db.write_transaction():
            store = self._writable_store(store_id)
            old = self._memory_row(store, memory_id, full=True)
            data = old["content"] if content is None else checks.content(content)
            path = old["path"].decode() if path is None else checks.path(path)
            if (path.encode(), data) != (old["path"], old["content"]):
                self._check_precondition(old, expected_sha256)
                change = _Change("modified", path, data, pack_actor(by), self._after(old, at))
                self._modify(store, old, change)
            return self.memory(store_id, memory_id)

    def delete_memory(
        self,
        store_id: str,
        memory_id: str,
        by: Author = None,
        at: datetime | None = None,
        expected_sha256: str | None = None,
    ) -> Json:
        with self.db.write_transaction():
            store = self._store_row(store_id)
            old = self._memory_row(store, memory_id, full=False)
            self._check_precondition(old, expected_sha256)
            change = _Change("deleted", old["path"].decode(), None, pack_actor(by), self._after(old, at))
            self._add_version(store, memory_id, change)
            self.db.run("DELETE FROM memories WHERE store = ? AND id = ?", store["number"], memory_id)
            self._move(store, memory_id, old=change.path, new=None)
            if self.quirks.expire_on_delete:
                self._expire_before(store, memory_id, change.time - RETENTION)
        return {"id": memory_id, "type": "memory_deleted"}

    def _after(self, memory: Row, at: datetime | None) -> int:
        """The time of a memory's next version, which is later than its last unless `at` says otherwise."""
        if at:
            return self._time(at)
        return max(self._time(None), int(memory["updated_at"]) + 1)

    def _modify(self, store: Row, old: Row, change: _Change) -> None:
        old_path = old["path"].decode()
        if change.path != old_path:
            self._check_free(store, change.path, old["id"])
            self._move(store, old["id"], old=old_path, new=change.path)
        head, text = self._add_version(store, old["id"], change)
        self.db.run(
            "UPDATE memories SET path_key = ?, head = ?, text = ?, updated_at = ? WHERE store = ? AND id = ?",
            path_key(change.path),
            head,
            text,
            change.time,
            store["number"],
            old["id"],
        )
        if self.quirks.expire_on_update:
            self._expire_before(store, old["id"], change.time - RETENTION)

    def _add_version(self, store: Row, memory_id: str, change: _Change) -> tuple[str, int]:
        digest = None if change.content is None else hashlib.sha256(change.content).digest()
        text = self.db.add_text(path=change.path.encode(), digest=digest, content=change.content)
        version_id = new_id("memver")
        listed_at = 0
        if self.quirks.listing_lag:
            listed_at = self.now() + int(self.quirks.listing_lag * SECOND)
        self.db.run(
            "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            version_id,
            store["number"],
            memory_id,
            change.operation,
            text,
            change.time,
            change.actor,
            listed_at,
        )
        return version_id, text

    def _move(self, store: Row, memory_id: str, *, old: str | None, new: str | None) -> None:
        """Keeps the folders and the store's count in step as a memory arrives, moves or leaves."""

        def folders(path: str | None) -> list[tuple[int, bytes, str]]:
            return [(store["number"], path_key(folder), memory_id) for folder in ancestors(path or "")]

        self.db.run_each(
            "DELETE FROM folders WHERE store = ? AND path_key = ? AND memory_id = ?", folders(old)
        )
        self.db.run_each("INSERT INTO folders VALUES (?, ?, ?)", folders(new))
        count = store["memory_count"]
        if old is None:
            count += 1
        if new is None:
            count -= 1
        self.db.run("UPDATE stores SET memory_count = ? WHERE number = ?", count, store["number"])

    def _check_free(self, store: Row, path: str, memory_id: str) -> None:
        below = self.db.rows(
            "SELECT memory_id FROM folders WHERE store = ? AND path_key = ? LIMIT 2",
            store["number"],
            path_key(path),
        )
        taken = [self._id_at(store["number"], other) for other in (path, *ancestors(path))]
        for other_id in (*taken, *(row[0] for row in below)):
            if other_id and other_id != memory_id:
                raise self._path_conflict(self._memory_row(store, other_id, full=False))

    def _path_conflict(self, other: Row) -> Refusal:
        message = "The path is taken by, or overlaps the path of, another memory."
        refusal = Refusal(409, message, "memory_path_conflict_error")
        if self.quirks.conflict_details:
            refusal.error["conflicting_memory_id"] = other["id"]
            refusal.error["conflicting_path"] = other["path"].decode()
        return refusal

    def _expire_before(self, store: Row, memory_id: str, time: int) -> None:
        sql = "SELECT id FROM versions WHERE store = ? AND memory_id = ? AND created_at < ?"
        self.expire(row["id"] for row in self.db.rows(sql, store["number"], memory_id, time))

    def _check_precondition(self, memory: Row, expected_sha256: str | None) -> None:
        if expected_sha256 not in (None, memory["digest"].hex()) and not self.quirks.ignores_preconditions:
            raise Refusal(409, "The memory's content has changed.", "memory_precondition_failed_error")
