"""Checks of the database."""

import os
import shutil
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, Error, connection, connections
from django.db.migrations.recorder import MigrationRecorder

from console import actors
from console.db import schema, trouble
from console.management.diagnosis.results import Result, note, ok, problem
from console.models import Store, Workspace

_LEAST_FREE_BYTES = 50_000_000
_RIGHTS = """
    SELECT current_setting('server_encoding'), has_schema_privilege(current_schema(), 'CREATE'),
           NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema()
                       AND starts_with(tablename, 'console_') AND NOT pg_has_role(tableowner, 'USAGE'))
"""
# Each setting with which the server would log the values of statements, and the value that stops it.
_LOGGING = """
    SELECT name || ' = ' || safe FROM (VALUES
        ('log_statement', 'none', '{none,ddl}'), ('log_min_duration_statement', '-1', '{-1}'),
        ('log_min_duration_sample', '-1', '{-1}'), ('log_transaction_sample_rate', '0', '{0}'),
        ('log_parameter_max_length_on_error', '0', '{0}')) AS wanted (name, safe, allowed)
    WHERE current_setting(name) <> ALL (allowed::text[])
      AND (current_setting('log_parameter_max_length') <> '0' OR name = 'log_parameter_max_length_on_error')
"""


def check() -> Iterator[Result]:
    try:
        if connection.vendor == "sqlite":
            yield from _sqlite()
        else:
            yield from _postgres()
    except Error as error:
        fix = "Check DATABASE_URL and the server."
        if connection.vendor == "sqlite":
            fix = "Check its permissions, or restore a backup."
        said = " ".join(str(error).split()).rstrip(".?")
        yield problem(f"It cannot be used: {said}. {fix}")


def _file(alias: str) -> Path:
    return Path(connections[alias].settings_dict["NAME"])


def _sqlite() -> Iterator[Result]:
    # Opening a missing file would create it. Saved searches are not backed up, so theirs may be missing.
    present = [alias for alias in connections if os.path.exists(_file(alias))]  # noqa: PTH110
    file = _file("default")
    if not present:
        yield note(f"{file} does not exist yet. `serve` creates it.")
        return
    faults = list(_faults_of_files(present))
    yield from faults
    if faults:
        return
    yield ok(f"SQLite opens {file}, and finds no damage.")
    needed = max(2 * file.stat().st_size, _LEAST_FREE_BYTES)
    if shutil.disk_usage(file.parent).free < needed:
        yield problem(f"Purging redacted text needs {needed / 1e6:,.0f} MB free beside it. Free some space.")
    yield from _age_of_audit_log()
    yield from _contents([alias for alias in present if alias != "searches"])


def _faults_of_files(present: list[str]) -> Iterator[Result]:
    for alias, holds in (("default", "the users and receipts"), ("ledger", "the audit log")):
        if alias not in present:
            yield problem(
                f"{_file(alias)}, which holds {holds}, is missing. "
                "Restore it from a backup before you start the console, which would make an empty one."
            )
    for alias in filter(_is_damaged, present):
        fix = "restore a backup"
        if alias == "searches":
            fix = "delete this file, which holds only recent searches"
        yield problem(f"{_file(alias)} is damaged. Stop the console and {fix}.")


def _is_damaged(alias: str) -> bool:
    try:
        with connections[alias].cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            return bool(cursor.fetchall() != [("ok",)])
    except DatabaseError as error:
        if trouble.explain(error) == trouble.DAMAGED:
            return True
        raise


def _age_of_audit_log() -> Iterator[Result]:
    """The two files are made together, so a younger audit log has replaced another."""
    made_at = []
    for alias in ("default", "ledger"):
        applied = MigrationRecorder(connections[alias]).applied_migrations()
        if not applied:
            return
        made_at.append(min(migration.applied for migration in applied.values()))
    database_made_at, log_made_at = made_at
    if log_made_at - database_made_at > timedelta(minutes=1):
        yield note(f"The audit log began again on {log_made_at:%Y-%m-%d}. Only a backup has earlier entries.")


def _postgres() -> Iterator[Result]:
    with connection.cursor() as cursor:
        cursor.execute(_LOGGING)
        to_set = [setting for (setting,) in cursor.fetchall()]
        cursor.execute(_RIGHTS)
        encoding, may_create, owns = cursor.fetchone()
    yield ok(f"PostgreSQL opens the database {connection.settings_dict['NAME']}.")
    if encoding != "UTF8":
        yield problem(f"Its encoding is {encoding}. Create it again with `createdb -E UTF8 -T template0`.")
    if not (may_create and owns):
        yield problem(
            "The role cannot create and replace tables. Make it the owner of the database and tables."
        )
    if to_set:
        yield problem(f"The server would log memory text. For this database, set {', '.join(to_set)}.")
    yield from _contents(["default"])


def _contents(aliases: list[str]) -> Iterator[Result]:
    if schema.from_later_release():
        yield problem(schema.TOO_NEW)
    elif any(map(schema.is_behind, aliases)):
        yield note("Its tables are missing or from an earlier release. `serve` brings them up to date.")
    else:
        for workspace in Workspace.objects.all():
            yield from _copy(workspace)
        if not actors.admins().exists():
            yield note("There is no admin. Open the link that `serve` prints, or run `add_user`.")


def _copy(workspace: Workspace) -> Iterator[Result]:
    if workspace.is_sandbox and not settings.CONSOLE_SANDBOX:
        yield problem("It holds sample data, but CONSOLE_API_KEY is set. Change that or DATABASE_URL.")
    if settings.CONSOLE_SANDBOX and not workspace.is_sandbox:
        yield problem("It holds real data, but CONSOLE_API_KEY is not set. Change that or DATABASE_URL.")
    if workspace.all_vanished:
        yield problem(
            "Every known store has vanished. Check that the key is for the same workspace as before."
        )
    unread = Store.objects.exclude(error="").count()
    if unread:
        yield note(f"Stores that could not be read last time: {unread:,}. `sync` says why.")
    if workspace.purges > workspace.scrubbed:
        yield note("Removed text may still be in its files. If this lasts, run `worker --once`.")


def bound_workspace_id() -> str:
    """Empty if the database is bound to no workspace, or cannot say."""
    if connection.vendor == "sqlite" and not os.path.exists(_file("default")):  # noqa: PTH110
        return ""
    try:
        return Workspace.objects.values_list("api_id", flat=True).first() or ""
    except Error:
        return ""
