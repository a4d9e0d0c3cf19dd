"""Takes the keyed hashes of found values out of the audit log, where they could confirm a guess for ever.

It is safe to run again after an interruption.
"""

from typing import Any

from django.db import migrations, transaction

_NAMES_A_VALUE = "action IN ('reveal', 'finding')"


def _mend_sqlite(connection: Any, cursor: Any) -> None:
    cursor.execute(f"SELECT 1 FROM console_auditevent WHERE {_NAMES_A_VALUE} LIMIT 1")
    if not cursor.fetchall():
        return
    with transaction.atomic(using=connection.alias):
        cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'audit_no_update'")
        triggers = [sql for (sql,) in cursor.fetchall()]
        cursor.execute("DROP TRIGGER IF EXISTS audit_no_update")
        cursor.execute(f"UPDATE console_auditevent SET target = '' WHERE {_NAMES_A_VALUE}")
        for trigger in triggers:
            cursor.execute(trigger)
    # Earlier copies of the rows are in the free parts of pages and in the write-ahead log.
    cursor.execute("VACUUM")
    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _mend_postgresql(cursor: Any) -> None:
    # Unlike UPDATE, this fires no trigger, leaves no dead rows, and drops the column's statistics.
    cursor.execute(
        "ALTER TABLE console_auditevent ALTER target TYPE varchar(200) "
        f"USING CASE WHEN {_NAMES_A_VALUE} THEN '' ELSE target END"
    )
    for table in ("console_finding", "console_foundvalue", "console_verdict"):
        cursor.execute(f"ALTER TABLE {table} ALTER digest SET STATISTICS 0, ALTER digest TYPE text")
    cursor.execute("VACUUM FULL pg_statistic")


def remove_digests(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            _mend_sqlite(connection, cursor)
        else:
            _mend_postgresql(cursor)


class Migration(migrations.Migration):
    # VACUUM cannot run in a transaction.
    atomic = False
    dependencies = [("console", "0007_finding_kinds_and_ids")]
    operations = [migrations.RunPython(remove_digests, hints={"model_name": "auditevent"})]
