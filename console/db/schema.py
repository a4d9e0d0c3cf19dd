"""Brings the database up to this release, one process at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

TOO_NEW = "A later release of the console has upgraded this database. Install it, or restore a backup."
_ADVISORY_LOCK = 0x736368656D61
_WAIT_SECONDS = 3600


def migrate() -> None:
    with _alone():
        for alias in filter(is_behind, connections):
            call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def is_behind(alias: str) -> bool:
    """Whether that database has migrations to apply."""
    executor = MigrationExecutor(connections[alias])
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def from_later_release() -> bool:
    loader = MigrationLoader(connection)
    return any(app == "console" for app, _ in set(loader.applied_migrations) - set(loader.disk_migrations))


@contextmanager
def _alone() -> Iterator[None]:
    """Either lock ends with the process that holds it."""
    if connection.vendor == "sqlite":
        # An empty database is a file lock that works on every system.
        file = f"{connection.settings_dict['NAME']}.lock"
        with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
