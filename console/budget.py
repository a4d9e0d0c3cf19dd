"""The console's share of the rate limit, kept in the database so that every process obeys one budget.

Each bucket holds a tenth of a minute's calls and refills with the other nine tenths, so no minute
exceeds the setting. Background work may use only part of a bucket, which leaves turns for pages.
"""

import time
from enum import Enum
from functools import cache, partial
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connections, router
from django.db.models.functions import Greatest

from console.api.client import Reader
from console.api.errors import RateLimited
from console.api.transport import Connection, RetryPolicy, Transport
from console.binding import Binding
from console.breaker import Breaker
from console.models import Bucket

IDLE_SHARE = 5
_LARGEST_BURST = 120
# Rather than wait in silence for longer than this, background work says that it is rate limited.
_LONGEST_PAUSE_SECONDS = 120
# After this long a waiting idle call goes next, so that busy sessions cannot stop the sweep altogether.
_IDLE_GIVES_WAY_SECONDS = 45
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
    # Asking which sessions are at work, and reading their stores. They pass long jobs, but only as idle work.
    SESSIONS = 0.8
    SESSION_STORES = 0.75
    TASK = 0.6
    HISTORY = 0.45
    IDLE = 0.3


# The callers that must also have a turn in the idle bucket, and the part of it that each may empty.
_PART_OF_IDLE = {Priority.SESSIONS: 1.0, Priority.SESSION_STORES: 0.75, Priority.IDLE: 0.5}


class Limiter:
    def __init__(self, priority: Priority) -> None:
        self._priority = priority

    def acquire(self, *, write: bool) -> None:
        if self._priority in _PART_OF_IDLE:
            self._take("idle", _PART_OF_IDLE[self._priority])
        self._take("writes" if write else "reads", self._priority.value)

    def pause(self, seconds: float, *, write: bool) -> None:
        name = "writes" if write else "reads"
        _, depth = _shape(name)
        Bucket.objects.filter(name=name).update(full_at=Greatest("full_at", time.time() + seconds + depth))

    def _take(self, name: str, part: float) -> None:
        interval, depth = _shape(name)
        allowance = depth * part
        began = time.time()
        page_deadline = began + settings.PAGE_RETRIES.longest_wait
        while not _spend(name, interval, allowance):
            bucket = Bucket.objects.get_or_create(name=name)[0]
            now = time.time()
            if bucket.minute > now // 60:
                # The clock was ahead at the last call. An empty bucket is safe whatever really happened.
                Bucket.objects.filter(name=name).update(full_at=now + depth, minute=int(now // 60))
                continue
            if name == "idle" and now - began > _IDLE_GIVES_WAY_SECONDS:
                allowance = depth
            turn = bucket.full_at - allowance
            if self._priority is Priority.PAGE and turn > page_deadline:
                raise RateLimited
            if bucket.full_at > now + depth + interval + _LONGEST_PAUSE_SECONDS:
                raise RateLimited
            time.sleep(max(0, turn - now))


def charge_to_idle(calls: int) -> None:
    """Makes idle work give up the turns of so many calls, which are made for it at another priority."""
    interval, _ = _shape("idle")
    Bucket.objects.filter(name="idle").update(full_at=Greatest("full_at", time.time()) + calls * interval)


def per_minute(name: str) -> float:
    limits = {
        "reads": settings.CONSOLE_READS_PER_MINUTE,
        "writes": settings.CONSOLE_WRITES_PER_MINUTE,
        "idle": settings.CONSOLE_READS_PER_MINUTE / IDLE_SHARE,
    }
    return float(limits[name])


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
    share_of_last_minute = 1 - into / 60
    if bucket.minute == minute:
        return round(bucket.calls + bucket.calls_before * share_of_last_minute)
    if bucket.minute == minute - 1:
        return round(bucket.calls * share_of_last_minute)
    return 0


_connection = cache(Connection)


def get_client(priority: Priority = Priority.PAGE) -> Reader:
    """The API, paced for this kind of caller, and guarded against an outage and another workspace's key."""
    key = settings.CONSOLE_API_KEY or "sandbox"
    connection = _connection(settings.CONSOLE_API_URL, key, settings.CONSOLE_WORKSPACE_ID)
    for_page = priority is Priority.PAGE
    retries = settings.PAGE_RETRIES if for_page else settings.WORKER_RETRIES
    limiter = Limiter(priority)
    breaker = Breaker(partial(_checker, connection), for_page=for_page)
    binding = Binding(Reader(Transport(connection, limiter, retries, [breaker])))
    return Reader(Transport(connection, limiter, retries, [breaker, binding]))


def _checker(connection: Connection, timeout: float) -> Reader:
    """Everyone waits for the breaker's check, so it has a page's priority."""
    once = RetryPolicy(attempts=1, first_backoff=0, longest_wait=0, timeout=timeout)
    return Reader(Transport(connection, Limiter(Priority.PAGE), once))


def host() -> str:
    """Where calls go, for people to read."""
    if settings.CONSOLE_SANDBOX:
        return "the built-in sandbox"
    return str(urlsplit(settings.CONSOLE_API_URL).netloc.rpartition("@")[2])
