"""One SQLite connection behind a lock. Several processes may share the file."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from console.sandbox.schema import SCHEMA

Row = sqlite3.Row

# A write-ahead log would keep erased text until a checkpoint; this journal is emptied by every commit.
_PRAGMAS = """
PRAGMA journal_mode = TRUNCATE;
PRAGMA synchronous = OFF;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
PRAGMA cache_size = -32000;
"""


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._opened: sqlite3.Connection | None = None

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._opened is None:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            opened = sqlite3.connect(self._path, timeout=60, isolation_level=None, check_same_thread=False)
            opened.row_factory = Row
            opened.executescript(_PRAGMAS + SCHEMA)
            self._opened = opened
        return self._opened

    def close(self) -> None:
        """Closes the file. The next transaction opens it again."""
        with self._lock:
            if self._opened:
                self._opened.close()
            self._opened = None

    def read_transaction(self) -> AbstractContextManager[None]:
        return self._transaction("BEGIN")

    def write_transaction(self) -> AbstractContextManager[None]:
        """A write transaction. A nested one joins the outermost, so check every rule before writing."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock:
            connection = self._connection
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            with connection:
                yield

    def run(self, sql: str, *values: object) -> int:
        """Returns the id of the row that was inserted, if any."""
        return self._connection.execute(sql, values).lastrowid or 0

    def run_each(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Row | None:
        """The first row, if there is one."""
        return next(iter(self.rows(sql, *values)), None)

    def add_text(
        self, *, content: bytes | None, path: bytes | None = None, digest: bytes | None = None
    ) -> int:
        return self.run("INSERT INTO texts (path, digest, content) VALUES (?, ?, ?)", path, digest, content)

    def erase_texts(self, ids_sql: str, *values: object) -> None:
        """Overwrites the texts whose ids the query selects with zeros."""
        # Every row keeps its size, which is what makes SQLite overwrite it where it lies.
        zeros = ", ".join(
            f"{column} = CASE WHEN length({column}) >= 0 THEN zeroblob(length({column})) END"
            for column in ("path", "digest", "content")
        )
        self.run(f"UPDATE texts SET {zeros} WHERE id IN ({ids_sql})", *values)

    def count_up(self, name: str) -> int:
        """Adds one to the named counter, and returns its new value."""
        self.run(
            "INSERT INTO counters VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET value = value + 1", name
        )
        return int(self.rows("SELECT value FROM counters WHERE name = ?", name)[0][0])
