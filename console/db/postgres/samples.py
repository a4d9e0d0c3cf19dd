"""Keeps text out of `pg_statistic`, where ANALYZE stores sample values that no purge would reach."""

from django.db.backends.utils import CursorWrapper

# Ids and fixed words are `varchar`, and keep their statistics.
_SAMPLED = """
    SELECT quote_ident(attname) FROM pg_attribute
    WHERE attrelid = to_regclass(%s) AND attstattarget IS DISTINCT FROM 0
      AND atttypid = ANY ('{text,bytea,jsonb}'::regtype[])
"""


def switch_off(cursor: CursorWrapper, table: str) -> None:
    cursor.execute(_SAMPLED, [table])
    for (column,) in cursor.fetchall():
        cursor.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
