"""The transaction in which the mirror is changed."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import connection, models, transaction

_ADVISORY_LOCK = 0x6D6972726F72
# SQLite's own waiting polls, so under load a thread could lose its turn again and again.
writers_turn = threading.RLock()


@contextmanager
def write_transaction() -> Iterator[None]:
    """One writer at a time, across processes, so that a purge and an insert never interleave.

    Keep it short, and never call the API inside it.
    """
    if connection.in_atomic_block:
        yield
        return
    with writers_turn, transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
        yield


def upsert(model: type[models.Model], rows: Sequence[dict[str, Any]], *, update: Sequence[str] = ()) -> None:
    """Inserts rows of column values, or sets the `update` columns where the id exists.

    `bulk_create` does the same, but building its SQL took most of a first sync's time.
    """
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = ", ".join(map(quote, rows[0]))
    placeholders = ", ".join(["%s"] * len(rows[0]))
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({placeholders})"
    if update:
        changes = ", ".join(f"{column} = excluded.{column}" for column in map(quote, update))
        sql += f" ON CONFLICT (id) DO UPDATE SET {changes}"
    adapt = connection.ops.adapt_datetimefield_value
    values = [[adapt(value) if type(value) is datetime else value for value in row.values()] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(sql, values)
