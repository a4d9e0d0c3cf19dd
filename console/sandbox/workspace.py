"""Everything the sandbox holds, reachable without HTTP but under the same rules."""

from contextlib import AbstractContextManager
from datetime import datetime

from console.sandbox.deployments import Deployments
from console.sandbox.dreams import Dreams
from console.sandbox.values import Json, hashed_id


class Workspace(Dreams, Deployments):
    """Thread-safe. Methods return what the API would, with content, and raise `Refusal` where it refuses."""

    _id = ""

    @property
    def id(self) -> str:
        """Drawn when the file is first opened, and kept in it."""
        if not self._id:
            with self.db.read_transaction():
                (row,) = self.db.rows("SELECT value FROM counters WHERE name = 'workspace'")
            self._id = hashed_id("wrkspc", str(row["value"]))
        return self._id

    def bulk(self) -> AbstractContextManager[None]:
        """One transaction for many writes. Other threads, and so HTTP calls, wait until it ends."""
        return self.db.write_transaction()

    def archive_store(self, store_id: str, at: datetime | None = None) -> Json:
        with self.db.write_transaction():
            store = super().archive_store(store_id, at)
            self._pause_deployments_of(store_id)
            self._fail_dreams_of(store_id, "input_memory_store_unavailable")
            return store

    def delete_store(self, store_id: str) -> Json:
        with self.db.write_transaction():
            deleted = super().delete_store(store_id)
            self._fail_dreams_of(store_id, "input_memory_store_unavailable")
            return deleted

    def archive_session(self, session_id: str) -> Json:
        with self.db.write_transaction():
            session = super().archive_session(session_id)
            self._fail_dreams_of(session_id, "input_session_unavailable")
            return session

    def delete_session(self, session_id: str) -> Json:
        with self.db.write_transaction():
            deleted = super().delete_session(session_id)
            self._fail_dreams_of(session_id, "input_session_unavailable")
            return deleted
