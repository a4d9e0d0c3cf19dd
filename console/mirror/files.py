"""Removes the traces that deleted rows leave in the database's files."""

import sqlite3
import time
from contextlib import closing

from django.db import connection

_BUSY_SECONDS = 0.05


def checkpoint(*, tries: int = 3) -> bool:
    """Empties SQLite's write-ahead log, which holds earlier copies of pages. False if it stayed busy."""
    if connection.vendor != "sqlite":
        return True
    # Writers queue behind a waiting checkpoint, so it waits only briefly, on a connection of its own.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=_BUSY_SECONDS)) as own:
        for _ in range(tries):
            if not own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return True
            time.sleep(_BUSY_SECONDS / 5)
    return False


def rewrite() -> bool:
    """Rebuilds the files from the rows that exist now. False if that could not be finished."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return checkpoint(tries=400)
