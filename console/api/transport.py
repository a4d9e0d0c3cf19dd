"""One HTTP call: headers, pacing, timeouts, retries and errors."""

import ipaddress
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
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

from console.api import errors, limits, retrying
from console.api.records import Json, in_utc

T = TypeVar("T")

_CONNECT_SECONDS = 5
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
    # A shorter timeout for a read's first attempt, so that a silent API is noticed early.
    first_read_timeout: float | None = None


@dataclass(frozen=True)
class Attempt:
    """How one request ended."""

    path: str
    seconds: float
    workspace_id: str
    error: errors.ApiError | None = None


class Guard(Protocol):
    """Sees every attempt. Either method may raise an `ApiError`, which ends the call."""

    def before(self, path: str, *, write: bool) -> None: ...

    def after(self, attempt: Attempt) -> None: ...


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
            session.proxies = found["proxies"]
            session.verify = found["verify"]
        # Left on, a .netrc entry would replace the key.
        session.trust_env = False
        return session


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.headers: Mapping[str, str] = {}
        self.turns = Counter[str]()


class Transport:
    def __init__(
        self, connection: Connection, limiter: Limiter, retries: RetryPolicy, guards: Sequence[Guard] = ()
    ) -> None:
        self._connection = connection
        self._limiter = limiter
        self.retries = retries
        self._guards = guards
        self._thread = _ThreadState()

    @property
    def request_id(self) -> str:
        """The id of the last reply that this thread received."""
        return self._thread.headers.get("request-id", "")

    @property
    def workspace_id(self) -> str:
        """The workspace that sent the last reply that this thread received, if it named one."""
        return self._thread.headers.get("anthropic-workspace-id", "")

    @property
    def server_time(self) -> datetime:
        """The server's clock at the last reply that this thread received."""
        try:
            return in_utc(parsedate_to_datetime(self._thread.headers.get("date", "")))
        except ValueError:
            return datetime.now(UTC)

    @contextmanager
    def turns_taken(self, *, reads: int) -> Iterator[None]:
        """Waits for the turns of so many reads and one write, which this thread then makes without waiting.

        Inside, nothing is repeated after an error, as the write would no longer follow its reads at once.
        """
        self._ask_guards("", write=True)
        for _ in range(reads):
            self._limiter.acquire(write=False)
        self._limiter.acquire(write=True)
        self._thread.turns = Counter(read=reads, write=1)
        try:
            yield
        finally:
            self._thread.turns = Counter()

    def call(
        self,
        method: str,
        path: str,
        parse: Callable[[Json], T],
        query: Json | None = None,
        body: Json | None = None,
    ) -> T:
        write = method != "GET"
        attempt = 0
        while True:
            attempt += 1
            taken_ahead = self._take_turn(path, write=write)
            began = time.monotonic()
            response = None
            try:
                response = self._send(method, path, query, body, self._timeout(attempt, write=write))
                result = self._read(response, parse)
            except errors.ApiError as error:
                seconds = time.monotonic() - began
                wait = retrying.retry_after(response)
                if wait is None:
                    wait = self.backoff(attempt)
                elif isinstance(error, errors.RateLimited):
                    self._limiter.pause(wait, write=write)
                self._tell_guards(Attempt(path, seconds, self.workspace_id, error))
                patient = attempt < self.retries.attempts and max(wait, seconds) <= self.retries.longest_wait
                if taken_ahead or not patient or not retrying.may_repeat(error, response, write=write):
                    raise
            else:
                self._tell_guards(Attempt(path, time.monotonic() - began, self.workspace_id))
                return result
            # There is no point in waiting if this failure has shown the API to be down.
            self._ask_guards(path, write=write)
            time.sleep(wait)

    def backoff(self, attempt: int) -> float:
        return self.retries.first_backoff * 2.0 ** (attempt - 1) * random.uniform(0.75, 1)

    def _take_turn(self, path: str, *, write: bool) -> bool:
        """True if the turn had been taken ahead."""
        kind = "write" if write else "read"
        if self._thread.turns[kind]:
            self._thread.turns[kind] -= 1
            return True
        self._ask_guards(path, write=write)
        self._limiter.acquire(write=write)
        return False

    def _ask_guards(self, path: str, *, write: bool) -> None:
        for guard in self._guards:
            guard.before(path, write=write)

    def _tell_guards(self, attempt: Attempt) -> None:
        for guard in self._guards:
            guard.after(attempt)

    def _timeout(self, attempt: int, *, write: bool) -> float:
        if attempt == 1 and not write:
            return self.retries.first_read_timeout or self.retries.timeout
        return self.retries.timeout

    def _send(
        self, method: str, path: str, query: Json | None, body: Json | None, timeout: float
    ) -> requests.Response:
        self._thread.headers = {}
        try:
            response = self._connection.http.request(
                method,
                f"{self._connection.url}/v1/{path}",
                params=query,
                json=body,
                headers={"anthropic-beta": _BETAS.get(path.partition("/")[0], limits.AGENTS_BETA)},
                timeout=(min(_CONNECT_SECONDS, timeout), timeout),
                allow_redirects=False,
            )
        except requests.RequestException as error:
            if retrying.never_left(error):
                raise errors.Unreachable from None
            raise errors.Unavailable from None
        self._thread.headers = response.headers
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
        kind = errors.classify(status, body, has_retry_after=retrying.retry_after(response) is not None)
        raise kind(status=status, request_id=self.request_id, body=body)
