"""Typed API errors.

`str(error)` is a fixed sentence that is safe to store and log. The API's own message can quote a
path, so it is kept apart in `detail` and only ever shown to the person who made the request.
"""

from typing import Any


class ApiError(Exception):
    summary = "The API refused the request"

    def __init__(
        self, *, status: int | None = None, request_id: str = "", body: dict[str, Any] | None = None
    ) -> None:
        self.status = status
        self.request_id = request_id
        self.body = body or {}
        super().__init__(f"{self.summary} (HTTP {status})." if status else f"{self.summary}.")

    @property
    def detail(self) -> str:
        return str(self.body.get("message") or "") if isinstance(self, Refused) else ""


class Refused(ApiError):
    """A 400 or a plain 409: the API does not say which it uses for a full or archived store."""


class BadKey(ApiError):
    summary = "The API did not accept the key. Check CONSOLE_API_KEY and CONSOLE_WORKSPACE_ID"


class Forbidden(ApiError):
    summary = "The API key is not allowed to do this"


class NotFound(ApiError):
    summary = "The API does not have this any more"


class Changed(ApiError):
    summary = "The memory changed in the meantime"


class PathTaken(ApiError):
    summary = "Another memory has this path, or the path runs through or above another memory"

    @property
    def memory_id(self) -> str:
        return str(self.body.get("conflicting_memory_id") or "")


class Redirected(ApiError):
    summary = "The API answered with a redirect, which the console never follows. Check CONSOLE_API_URL"


class Passing(ApiError):
    """Trouble that passes with time, so approved work waits for it."""


class RateLimited(Passing):
    summary = "The API's rate limit was reached. Try again in a minute"


class SpendCap(ApiError):
    summary = "The API is limiting the organisation and gave no time to retry. Check its spend cap"


class Unreachable(Passing):
    """The request never left, so nothing was written."""

    summary = "The API could not be reached"


class Unavailable(Passing):
    """The request left but no usable answer came. A write may or may not have happened."""

    summary = "The API, or a gateway in front of it, gave no usable answer"


_BY_TYPE = {"memory_precondition_failed_error": Changed, "memory_path_conflict_error": PathTaken}
_BY_STATUS = {401: BadKey, 403: Forbidden, 404: NotFound, 408: Unavailable}


def classify(status: int, body: dict[str, Any], *, has_retry_after: bool) -> type[ApiError]:
    if status == 429:
        return RateLimited if has_retry_after else SpendCap
    if 300 <= status < 400:
        return Redirected
    # A 404 makes the mirror forget things, so one from a gateway must not pass for the API's.
    if status >= 500 or (status == 404 and not body):
        return Unavailable
    return _BY_TYPE.get(str(body.get("type"))) or _BY_STATUS.get(status, Refused)
