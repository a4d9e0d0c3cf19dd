"""The transaction in which the mirror is changed."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import connection, models, transaction

_ADVISORY_LOCK = 0x6D6972726F72
# SQLite's own waiting polls, so under load a thread could lose its turn again and again.
_turn = threading.RLock()


@contextmanager
def write_transaction() -> Iterator[None]:
    """One writer at a time, across processes, so that a purge and an insert never interleave.

    Keep it short, and never call the API inside it.
    """
    if connection.in_atomic_block:
        yield
        return
    with _turn, transaction.atomic():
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
    quote, adapt = connection.ops.quote_name, connection.ops.adapt_datetimefield_value
    columns = ", ".join(map(quote, rows[0]))
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(rows[0]))})"
    if update:
        sql += " ON CONFLICT (id) DO UPDATE SET " + ", ".join(
            f"{c} = excluded.{c}" for c in map(quote, update)
        )
    with connection.cursor() as cursor:
        cursor.executemany(sql, [[adapt(v) if type(v) is datetime else v for v in r.values()] for r in rows])
