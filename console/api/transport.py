"""One HTTP call: headers, pacing, timeouts, retries and errors."""

import ipaddress
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from http.cookiejar import DefaultCookiePolicy
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError, ProxyError

from console.api import errors, limits
from console.api.records import Json

T = TypeVar("T")

_CONNECT_SECONDS = 5
_LONGEST_PAUSE = 3600.0
_POOLED_CONNECTIONS = 64
_BETAS = {"memory_stores": limits.MEMORY_BETA, "dreams": limits.DREAMS_BETA}


class Limiter(Protocol):
    def acquire(self, *, write: bool) -> None:
        """Wait for a turn, or raise `RateLimited`."""

    def pause(self, seconds: float, *, write: bool) -> None:
        """Give nobody a turn for this long."""


@dataclass(frozen=True)
class RetryPolicy:
    attempts: int
    first_backoff: float
    longest_wait: float
    timeout: float


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def url_problem(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return "must be a URL such as https://api.anthropic.com"
    if parts.scheme == "http" and not is_loopback(url):
        return "must use https, as plain HTTP is allowed only on loopback"
    return None


class Connection:
    """A pool of connections to one API with one key."""

    def __init__(self, url: str, key: str, workspace_id: str = "") -> None:
        if problem := url_problem(url):
            raise ValueError(f"The API's URL {problem}.")
        self.url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {key}", "anthropic-version": limits.API_VERSION}
        if workspace_id:
            self._headers["anthropic-workspace-id"] = workspace_id

    @cached_property
    def http(self) -> requests.Session:
        session = requests.Session()
        session.headers.update(self._headers)
        session.mount(self.url, HTTPAdapter(pool_maxsize=_POOLED_CONNECTIONS))
        session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        if not is_loopback(self.url):
            found = session.merge_environment_settings(self.url, {}, None, None, None)
            session.proxies, session.verify = found["proxies"], found["verify"]
        # Left on, a .netrc entry would replace the key.
        session.trust_env = False
        return session


class Transport:
    def __init__(self, connection: Connection, limiter: Limiter, retries: RetryPolicy) -> None:
        self._connection = connection
        self._limiter = limiter
        self.retries = retries
        self._latest = threading.local()

    @property
    def request_id(self) -> str:
        """The id of the last reply that this thread received."""
        return getattr(self._latest, "request_id", "")

    @property
    def server_time(self) -> datetime:
        """The server's clock at the last reply that this thread received."""
        date = getattr(self._latest, "date", None)
        return parsedate_to_datetime(date) if date else datetime.now(UTC)

    @contextmanager
    def turns_taken(self, *, reads: int) -> Iterator[None]:
        """Waits for the turns of so many reads and one write, which this thread then makes without waiting.

        Inside, nothing is repeated after an error, as the write would no longer follow its reads at once.
        """
        for _ in range(reads):
            self._limiter.acquire(write=False)
        self._limiter.acquire(write=True)
        self._latest.turns = Counter(read=reads, write=1)
        try:
            yield
        finally:
            self._latest.turns = Counter()

    def _take_turn(self, *, write: bool) -> bool:
        """True if the turn had been taken ahead."""
        turns = getattr(self._latest, "turns", Counter[str]())
        kind = "write" if write else "read"
        if turns[kind]:
            turns[kind] -= 1
            return True
        self._limiter.acquire(write=write)
        return False

    def call(
        self, method: str, path: str, parse: Callable[[Json], T], query: Json | None = None,
        body: Json | None = None,
    ) -> T:  # fmt: skip
        write = method != "GET"
        attempt = 0
        while True:
            attempt += 1
            taken_ahead = self._take_turn(write=write)
            response = None
            try:
                response = self._send(method, path, query, body)
                return self._read(response, parse)
            except errors.ApiError as error:
                wait = _retry_after(response)
                if wait is not None and isinstance(error, errors.RateLimited):
                    self._limiter.pause(wait, write=write)
                if wait is None:
                    wait = self.backoff(attempt)
                patient = attempt < self.retries.attempts and wait <= self.retries.longest_wait
                if taken_ahead or not (patient and _may_repeat(error, response, write=write)):
                    raise
            time.sleep(wait)

    def backoff(self, attempt: int) -> float:
        return self.retries.first_backoff * 2.0 ** (attempt - 1) * random.uniform(0.75, 1)

    def _send(self, method: str, path: str, query: Json | None, body: Json | None) -> requests.Response:
        self._latest.request_id = ""
        try:
            response = self._connection.http.request(
                method,
                f"{self._connection.url}/v1/{path}",
                params=query,
                json=body,
                headers={"anthropic-beta": _BETAS.get(path.partition("/")[0], limits.AGENTS_BETA)},
                timeout=(_CONNECT_SECONDS, self.retries.timeout),
                allow_redirects=False,
            )
        except requests.RequestException as error:
            reason = getattr(error.args[0], "reason", None) if error.args else None
            never_left = isinstance(reason, ConnectTimeoutError | ProxyError)
            raise (errors.Unreachable if never_left else errors.Unavailable)() from None
        self._latest.request_id = response.headers.get("request-id", "")
        self._latest.date = response.headers.get("date")
        return response

    def _read(self, response: requests.Response, parse: Callable[[Json], T]) -> T:
        status = response.status_code
        if 200 <= status < 300:
            try:
                return parse(response.json())
            except (ValueError, KeyError, TypeError, AttributeError):
                raise errors.Unavailable(status=status, request_id=self.request_id) from None
        body: Json = {}
        with suppress(ValueError, KeyError, TypeError):
            body = dict(response.json()["error"])
        kind = errors.classify(status, body, has_retry_after=_retry_after(response) is not None)
        raise kind(status=status, request_id=self.request_id, body=body)


def _retry_after(response: requests.Response | None) -> float | None:
    if response is None:
        return None
    readings: list[Callable[[], float]] = [
        lambda: float(response.headers["retry-after-ms"]) / 1000,
        lambda: float(response.headers["retry-after"]),
        lambda: (parsedate_to_datetime(response.headers["retry-after"]) - datetime.now(UTC)).total_seconds(),
    ]
    for reading in readings:
        with suppress(KeyError, ValueError, TypeError):
            return min(max(0.0, reading()), _LONGEST_PAUSE)
    return None


def _may_repeat(error: errors.ApiError, response: requests.Response | None, *, write: bool) -> bool:
    # Such a write may have happened. Only the caller can find out, whatever the headers say.
    if write and isinstance(error, errors.Unavailable):
        return False
    if response is not None and (advice := response.headers.get("x-should-retry")):
        return advice == "true"
    return isinstance(error, errors.Passing)
