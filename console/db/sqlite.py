"""Empties SQLite's write-ahead log and rebuilds its files, on connections apart from Django's."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from django.db import connections

from console.db.transactions import writers_turn

_BUSY_SECONDS = 0.05
_PAUSE_SECONDS = 0.005
_COPY_TRIES = 10
# The log's header, and the one before each page.
_HEADER_BYTES = 32 + 24


def _file(alias: str) -> Path:
    return Path(connections[alias].settings_dict["NAME"])


def _connect(alias: str, *, timeout: float) -> sqlite3.Connection:
    opened = sqlite3.connect(_file(alias), timeout=timeout, isolation_level=None)
    opened.executescript("PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit=0")
    return opened


def log_bytes(alias: str) -> int:
    try:
        return Path(f"{_file(alias)}-wal").stat().st_size
    except FileNotFoundError:
        return 0


def empty_log(alias: str, *, tries: int) -> bool:
    """False if readers or writers stayed in the way. Others' writes wait only briefly for each try.

    `wal_checkpoint(TRUNCATE)` would be shorter, but it goes on without the write lock if it cannot get it.
    Before 3.51.3, SQLite can corrupt a database when a write then restarts the log.
    """
    for attempt in range(tries):
        if not log_bytes(alias):
            return True
        try:
            with writers_turn, closing(_connect(alias, timeout=_BUSY_SECONDS)) as writer:
                if _copy_log(alias, writer, outwait_readers=attempt > 0) and _restart_log(alias, writer):
                    return True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        time.sleep(_PAUSE_SECONDS)
    return False


def _copy_log(alias: str, writer: sqlite3.Connection, *, outwait_readers: bool) -> bool:
    """Copies the whole log into the database, while `writer` keeps every other writer out."""
    with closing(_connect(alias, timeout=_BUSY_SECONDS)) as copier:
        writer.execute("BEGIN IMMEDIATE")
        try:
            for _ in range(_COPY_TRIES):
                busy, pages, copied = copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
                if not busy and copied == pages:
                    # New readers now leave the log alone, but only until the next write.
                    if outwait_readers:
                        time.sleep(_BUSY_SECONDS)
                    return True
                time.sleep(_PAUSE_SECONDS)
            return False
        finally:
            writer.execute("ROLLBACK")


def _restart_log(alias: str, writer: sqlite3.Connection) -> bool:
    """The first write after a whole copy starts the log again and cuts it off, unless it has readers."""
    # Nothing uses this number. Setting it writes the first page, which holds no text.
    writer.execute("PRAGMA user_version=0")
    page_bytes: int = writer.execute("PRAGMA page_size").fetchone()[0]
    return log_bytes(alias) <= _HEADER_BYTES + page_bytes


def vacuum(alias: str) -> None:
    options = connections[alias].settings_dict["OPTIONS"]
    keep_copies_beside_database()
    with closing(_connect(alias, timeout=options["timeout"])) as own:
        own.executescript(options["init_command"])
        own.executescript("PRAGMA temp_store=FILE; VACUUM")


def keep_copies_beside_database() -> None:
    """VACUUM first makes a whole copy: too large for memory, and not for the system's temporary folder.

    The setting belongs to the process and must not change while threads use SQLite, so commands call this
    before they start any.
    """
    folder = str(_file("default").parent)
    with closing(sqlite3.connect(":memory:")) as own:
        if own.execute("PRAGMA temp_store_directory").fetchone() != (folder,):
            quoted = folder.replace("'", "''")
            own.execute(f"PRAGMA temp_store_directory='{quoted}'")
