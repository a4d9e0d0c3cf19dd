"""Whether a failed request may be sent again, and when."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import requests
from urllib3.exceptions import ConnectTimeoutError, ProxyError

from console.api import errors
from console.api.records import in_utc

_LONGEST_PAUSE = 3600.0


def never_left(error: requests.RequestException) -> bool:
    if not error.args:
        return False
    return isinstance(getattr(error.args[0], "reason", None), ConnectTimeoutError | ProxyError)


def _seconds_until(date: str) -> float:
    return (in_utc(parsedate_to_datetime(date)) - datetime.now(UTC)).total_seconds()


def retry_after(response: requests.Response | None) -> float | None:
    if response is None:
        return None
    readings: list[Callable[[], float]] = [
        lambda: float(response.headers["retry-after-ms"]) / 1000,
        lambda: float(response.headers["retry-after"]),
        lambda: _seconds_until(response.headers["retry-after"]),
    ]
    for reading in readings:
        with suppress(KeyError, ValueError, TypeError):
            return min(max(0.0, reading()), _LONGEST_PAUSE)
    return None


def may_repeat(error: errors.ApiError, response: requests.Response | None, *, write: bool) -> bool:
    # Such a write may have happened. Only the caller can find out, whatever the headers say.
    if write and isinstance(error, errors.Unavailable):
        return False
    if response is not None and (advice := response.headers.get("x-should-retry")):
        return advice == "true"
    return isinstance(error, errors.Passing)
