"""Removes the traces that deleted rows leave in the database's files."""

import logging
import sqlite3

from django.apps import apps
from django.db import OperationalError, connection

from console.db import sqlite
from console.db.postgres.swap import InUse, Swap
from console.db.routing import Router
from console.db.transactions import write_transaction

_TRIES_AFTER_VACUUM = 400
_WITHOUT_TEXT = Router.NAMES | {"user", "invitation", "workspace", "tombstone", "window"}

logger = logging.getLogger(__name__)


def checkpoint(alias: str = "default", *, tries: int = 3) -> bool:
    """Empties SQLite's write-ahead log, which holds earlier copies of pages. False if it stayed busy."""
    if connection.vendor != "sqlite":
        return True
    return sqlite.empty_log(alias, tries=tries)


def rewrite() -> bool:
    """Rebuilds the files from the rows that exist now. False if that could not be finished."""
    try:
        if connection.vendor == "sqlite":
            return _vacuum("searches") and _vacuum("default")
        return _swap_tables()
    except (OperationalError, sqlite3.OperationalError):
        logger.exception("The database's files could not be rewritten. The disk may be full")
        return False


def _vacuum(alias: str) -> bool:
    sqlite.vacuum(alias)
    return checkpoint(alias, tries=_TRIES_AFTER_VACUUM)


def _swap_tables() -> bool:
    try:
        for table in tables_with_text():
            with write_transaction(), connection.cursor() as cursor:
                Swap(cursor, table).run()
    except InUse:
        return False
    return True


def tables_with_text() -> list[str]:
    """All but those known to hold none, so that a new model is covered without anyone thinking of it."""
    models = apps.get_app_config("console").get_models()
    return [model._meta.db_table for model in models if model._meta.model_name not in _WITHOUT_TEXT]
