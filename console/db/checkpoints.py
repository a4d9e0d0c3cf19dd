"""Keeps SQLite's write-ahead logs short, in place of its automatic checkpoints.

Those let other connections write meanwhile, which before 3.51.3 can corrupt the database.
"""

import logging
import sqlite3
import threading
import time
from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from console.db import sqlite

# About where SQLite would make a checkpoint itself.
LONGEST_LOG_BYTES = 16_000_000
_LOOK_EVERY_SECONDS = 0.5
_PAUSE_AFTER_FAULT = 60
_TRIES = 2

# Taken once and never released, by whoever starts the thread.
_started = threading.Lock()


def take_over(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Receives each new connection."""
    if connection.vendor != "sqlite":
        return
    connection.connection.execute("PRAGMA wal_autocheckpoint=0")
    if _started.acquire(blocking=False):
        threading.Thread(target=_keep_logs_short, name="checkpoints", daemon=True).start()


def _keep_logs_short() -> None:
    while True:
        time.sleep(_LOOK_EVERY_SECONDS)
        for alias in connections:
            try:
                if sqlite.log_bytes(alias) > LONGEST_LOG_BYTES:
                    sqlite.empty_log(alias, tries=_TRIES)
            except (sqlite3.Error, OSError):
                logging.getLogger(__name__).exception("The write-ahead log could not be emptied")
                time.sleep(_PAUSE_AFTER_FAULT)
