"""An app that only the tests install. It lets Django empty the audit log between tests."""

from django.apps import AppConfig
from django.db.backends.base.operations import BaseDatabaseOperations

_flush = BaseDatabaseOperations.execute_sql_flush


def _flush_past_triggers(operations, statements):
    with operations.connection.cursor() as cursor:
        if operations.connection.vendor == "sqlite":
            cursor.execute(
                "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'audit%'"
            )
            triggers = cursor.fetchall()
            off = [f"DROP TRIGGER {name}" for name, _ in triggers]
            on = [sql for _, sql in triggers]
        else:
            off = ["ALTER TABLE console_auditevent DISABLE TRIGGER USER"]
            on = ["ALTER TABLE console_auditevent ENABLE TRIGGER USER"]
    _flush(operations, [*off, *statements, *on])


class Flushing(AppConfig):
    name = "tests"

    def ready(self):
        BaseDatabaseOperations.execute_sql_flush = _flush_past_triggers
