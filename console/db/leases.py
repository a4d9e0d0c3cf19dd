"""Named leases, so that one thread in one process does a piece of work.

A heartbeat renews them. When a process dies, its leases run out and the work is taken up again.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connections, router
from django.utils import timezone

from console.models import Lease
from console.models.fields import new_id

_POLL_SECONDS = 0.05
_held: dict[str, str] = {}
_lock = threading.Lock()
_heart: threading.Thread | None = None


class Lost(Exception):
    """The lease ran out and someone else may have the work now."""


class Busy(Exception):
    """Someone else holds the lease."""


@dataclass(frozen=True)
class Held:
    name: str
    token: str

    def confirm(self) -> None:
        """The fence: call it right before anything that must not happen twice."""
        if not Lease.objects.filter(name=self.name, token=self.token).update(until=_expiry()):
            raise Lost(self.name)


@contextmanager
def hold(name: str, *, wait: float = 0) -> Iterator[Held]:
    held = Held(name, new_id())
    deadline = time.monotonic() + wait
    while not _claim(held):
        if time.monotonic() >= deadline:
            raise Busy(name)
        time.sleep(_POLL_SECONDS)
    _beat_for(held)
    try:
        yield held
    finally:
        with _lock:
            del _held[held.token]
        Lease.objects.filter(name=name, token=held.token).delete()


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def _claim(held: Held) -> bool:
    connection = connections[router.db_for_write(Lease)]
    table = Lease._meta.db_table
    times = map(connection.ops.adapt_datetimefield_value, (_expiry(), timezone.now()))
    with connection.cursor() as cursor:
        # One statement, and one that never fails, as PostgreSQL would log each refusal.
        cursor.execute(
            f"INSERT INTO {table} (name, token, until) VALUES (%s, %s, %s) ON CONFLICT (name)"
            f" DO UPDATE SET token = excluded.token, until = excluded.until WHERE {table}.until < %s",
            [held.name, held.token, *times],
        )
        return bool(cursor.rowcount)


def _beat_for(held: Held) -> None:
    global _heart
    with _lock:
        _held[held.token] = held.name
        if _heart is None:
            _heart = threading.Thread(target=_beat, name="heartbeat", daemon=True)
            _heart.start()


def _beat() -> None:
    while True:
        time.sleep(settings.LEASE_SECONDS / 4)
        with _lock:
            tokens = list(_held)
        if tokens:
            try:
                Lease.objects.filter(token__in=tokens).update(until=_expiry())
            except Error:
                logging.getLogger(__name__).exception("Could not renew leases")
            connections.close_all()
