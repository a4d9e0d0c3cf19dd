"""Keeps text and its hashes out of `pg_statistic`, where ANALYZE stores samples that no purge would reach."""

import logging
import math
import time

from django.db.backends.utils import CursorWrapper

_log = logging.getLogger(__name__)

_QUIET_SECONDS = 30
_WAITING = (
    "The upgrade is waiting for an open transaction on the PostgreSQL server to end, in any database, so "
    "that old samples of hashes can be removed. If you stop it now, run VACUUM FULL pg_statistic later."
)

# Ids and fixed words are `varchar`, and keep their statistics. Hashes are too, and go by their names.
_SAMPLED = """
    SELECT quote_ident(attname) FROM pg_attribute
    WHERE attrelid = to_regclass(%s) AND attstattarget IS DISTINCT FROM 0
      AND (atttypid = ANY ('{text,bytea,jsonb}'::regtype[]) OR attname IN ('key', 'sha', 'digest'))
"""
_SAMPLED_BEFORE = """
    SELECT quote_ident(tablename), quote_ident(s.attname), format_type(atttypid, atttypmod)
    FROM pg_stats s
    JOIN pg_attribute a ON attrelid = to_regclass(quote_ident(tablename)) AND a.attname = s.attname
    WHERE schemaname = current_schema() AND starts_with(tablename, 'console_') AND attstattarget = 0
"""


def switch_off(cursor: CursorWrapper, table: str) -> None:
    cursor.execute(_SAMPLED, [table])
    for (column,) in cursor.fetchall():
        cursor.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")


def forget(cursor: CursorWrapper) -> None:
    """Removes the samples that were taken before they were switched off. Call it outside a transaction."""
    cursor.execute(_SAMPLED_BEFORE)
    columns = cursor.fetchall()
    for table, column, kind in columns:
        # Changes nothing but that it drops the samples, which only a superuser could delete.
        cursor.execute(f"ALTER TABLE {table} ALTER {column} TYPE {kind}")
    if columns:
        _outwait_older_transactions(cursor)
        cursor.execute("VACUUM FULL pg_statistic")


def _outwait_older_transactions(cursor: CursorWrapper) -> None:
    """VACUUM FULL keeps deleted rows while an older write is open, even in another database."""
    cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text")
    (newest,) = cursor.fetchone()
    if not _all_ended_before(cursor, newest, within=_QUIET_SECONDS):
        _log.warning(_WAITING)
        _all_ended_before(cursor, newest, within=math.inf)


def _all_ended_before(cursor: CursorWrapper, transaction_id: str, *, within: float) -> bool:
    deadline = time.monotonic() + within
    while time.monotonic() < deadline:
        cursor.execute("SELECT pg_snapshot_xmin(pg_current_snapshot()) >= %s::xid8", [transaction_id])
        if cursor.fetchone()[0]:
            return True
        time.sleep(0.05)
    return False
