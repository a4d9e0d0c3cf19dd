"""The console's share of the rate limit, kept in the database so that every process obeys one budget.

Each bucket holds a tenth of a minute's calls and refills with the other nine tenths, so no minute
exceeds the setting. Background work may use only part of a bucket, which leaves turns for pages.
"""

import time
from enum import Enum
from functools import cache
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connections, router
from django.db.models.functions import Greatest

from console.api.client import Reader
from console.api.errors import RateLimited
from console.api.transport import Connection, Transport
from console.models import Bucket

IDLE_SHARE = 5
_LARGEST_BURST = 120
# Written out, as the ORM took longer to build it than an API call takes to send.
_SPEND = """
    UPDATE console_bucket SET
        full_at = CASE WHEN full_at > %(now)s THEN full_at ELSE %(now)s END + %(interval)s,
        calls_before = CASE %(minute)s - minute WHEN 0 THEN calls_before WHEN 1 THEN calls ELSE 0 END,
        calls = CASE minute WHEN %(minute)s THEN calls + 1 ELSE 1 END,
        minute = %(minute)s
    WHERE name = %(name)s AND full_at <= %(latest)s
"""


class Priority(Enum):
    """The part of a bucket that a caller may empty."""

    PAGE = 1.0
    TASK = 0.6
    HISTORY = 0.45
    IDLE = 0.3


class Limiter:
    def __init__(self, priority: Priority) -> None:
        self._priority = priority

    def acquire(self, *, write: bool) -> None:
        if self._priority is Priority.IDLE:
            self._take("idle")
        self._take("writes" if write else "reads")

    def pause(self, seconds: float, *, write: bool) -> None:
        name = "writes" if write else "reads"
        _, depth = _shape(name)
        Bucket.objects.filter(name=name).update(full_at=Greatest("full_at", time.time() + seconds + depth))

    def _take(self, name: str) -> None:
        interval, depth = _shape(name)
        allowance = depth * (1 if name == "idle" else self._priority.value)
        patience = settings.PAGE_RETRIES.longest_wait if self._priority is Priority.PAGE else float("inf")
        deadline = time.time() + patience
        while not _spend(name, interval, allowance):
            turn = Bucket.objects.get_or_create(name=name)[0].full_at - allowance
            if turn > deadline:
                raise RateLimited
            time.sleep(max(0, turn - time.time()))


def per_minute(name: str) -> float:
    reads, writes = settings.CONSOLE_READS_PER_MINUTE, settings.CONSOLE_WRITES_PER_MINUTE
    return {"reads": reads, "writes": writes, "idle": reads / IDLE_SHARE}[name]


def _shape(name: str) -> tuple[float, float]:
    """The seconds that one call costs, and the seconds' worth of further calls that a full bucket holds."""
    limit = per_minute(name)
    burst = min(limit // 10, _LARGEST_BURST)
    interval = 60 / (limit - burst)
    return interval, max(0, burst - 1) * interval


def _spend(name: str, interval: float, allowance: float) -> bool:
    now = time.time()
    values: dict[str, str | float] = {
        "name": name,
        "now": now,
        "minute": int(now // 60),
        "interval": interval,
        "latest": now + allowance,
    }
    with connections[router.db_for_write(Bucket)].cursor() as cursor:
        cursor.execute(_SPEND, values)
        return bool(cursor.rowcount)


def recent_calls(name: str) -> int:
    """About how many calls the last 60 seconds held."""
    minute, into = divmod(time.time(), 60)
    bucket = Bucket.objects.filter(name=name).first() or Bucket()
    this, before = {0: (bucket.calls, bucket.calls_before), 1: (0, bucket.calls)}.get(
        int(minute) - bucket.minute, (0, 0)
    )
    return round(this + before * (1 - into / 60))


_connection = cache(Connection)


def get_client(priority: Priority = Priority.PAGE) -> Reader:
    """The API, paced for this kind of caller."""
    key = settings.CONSOLE_API_KEY or "sandbox"
    connection = _connection(settings.CONSOLE_API_URL, key, settings.CONSOLE_WORKSPACE_ID)
    patience = settings.PAGE_RETRIES if priority is Priority.PAGE else settings.WORKER_RETRIES
    return Reader(Transport(connection, Limiter(priority), patience))


def host() -> str:
    """Where calls go, for people to read."""
    if settings.CONSOLE_SANDBOX:
        return "the built-in sandbox"
    return str(urlsplit(settings.CONSOLE_API_URL).netloc.rpartition("@")[2])
