"""Puts a database's failures into words. The database's own can quote text, so they are never passed on."""

import sqlite3

from django.db import InterfaceError, OperationalError

DAMAGED = "The database is damaged. Stop the console, run `doctor`, and restore a backup."
FULL = "The database's disk is full. Free some space and try again. What was saved before is safe."
FAILING = "The database's disk cannot be written to. It may be full. `doctor` may say more."
UNREACHABLE = "The database cannot be reached, or stayed busy. `doctor` may say why."

# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_BY_CODE: dict[int | str, str] = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FAILING,
    sqlite3.SQLITE_READONLY: FAILING,
    "XX001": DAMAGED,
    "XX002": DAMAGED,
    "53100": FULL,
    "58030": FAILING,
}


def explain(error: BaseException | None) -> str:
    """What happened and what to do. Empty for any other error, such as a fault in the console itself."""
    for candidate in (error, getattr(error, "__cause__", None)):
        code = getattr(candidate, "sqlstate", None) or getattr(candidate, "sqlite_errorcode", 0) & 0xFF
        if code in _BY_CODE:
            return _BY_CODE[code]
        if code == sqlite3.SQLITE_ERROR:
            # A mistake in a statement, which SQLite files under operational errors too.
            return ""
    if isinstance(error, OperationalError | InterfaceError | sqlite3.OperationalError):
        return UNREACHABLE
    return ""
