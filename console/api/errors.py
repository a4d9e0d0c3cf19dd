"""Typed API errors.

`str(error)` is a fixed sentence that is safe to store and log. The API's own message can quote a
path, so it is kept apart in `detail` and only ever shown to the person who made the request.
"""

from typing import Any


class ApiError(Exception):
    summary = "The API refused the request"
    # Whether a call about any other store would fail in the same way.
    affects_every_call = False

    def __init__(
        self, *, status: int | None = None, request_id: str = "", body: dict[str, Any] | None = None
    ) -> None:
        self.status = status
        self.request_id = request_id
        self.body = body or {}
        if status:
            super().__init__(f"{self.summary} (HTTP {status}).")
        else:
            super().__init__(f"{self.summary}.")

    @property
    def detail(self) -> str:
        if isinstance(self, Refused | Blocked):
            return str(self.body.get("message") or "")
        return ""

    @property
    def code(self) -> str:
        return _error_code(self.body)


class Refused(ApiError):
    """A 400 or a plain 409 with no known cause: a full or archived store, a spend limit, or anything else."""


class BadId(ApiError):
    summary = "An id is empty or not valid, so the API was not asked"


class BadKey(ApiError):
    summary = "The API did not accept the key. Check CONSOLE_API_KEY and CONSOLE_WORKSPACE_ID"
    affects_every_call = True


class WrongWorkspace(ApiError):
    summary = (
        "The API key belongs to another workspace than this console's data, so it was not used. "
        "Put the right key back, or give that workspace its own CONSOLE_DATA_DIR or DATABASE_URL"
    )
    affects_every_call = True


class NoKnownStore(WrongWorkspace):
    summary = (
        "Every known store has vanished at once. The key may belong to another workspace, so nothing was "
        "removed. If the stores really were deleted, an admin can confirm it on the Sync page"
    )


class Blocked(ApiError):
    """The organisation's account stops the call. Neither waiting nor another store will help."""

    affects_every_call = True


class Billing(Blocked):
    summary = "The organisation has a billing problem. Check its payment details in the Anthropic Console"


class SpendCap(Blocked):
    summary = "The organisation has reached a spend limit. It can be raised in the Anthropic Console"


class EncryptionKeyDisabled(Blocked):
    summary = "The organisation's own encryption key is disabled. Ask whoever manages that key to enable it"


class OnHold(Blocked):
    summary = "Anthropic has put the organisation on hold. The Anthropic Console or its support can say why"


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
    affects_every_call = True


class Unreachable(Passing):
    """The request never left, so nothing was written."""

    summary = "The API could not be reached"
    affects_every_call = True


class Down(Unreachable):
    """The breaker did not let the request leave."""

    summary = "The API has stopped answering"


class Unavailable(Passing):
    """The request left but no usable answer came. A write may or may not have happened."""

    summary = "The API, or a gateway in front of it, gave no usable answer"


_BY_CODE: dict[str, type[ApiError]] = {
    "cmek_key_disabled": EncryptionKeyDisabled,
    "organization_on_hold": OnHold,
    "enforced_spend_limit_reached": SpendCap,
}
_BY_TYPE = {"memory_precondition_failed_error": Changed, "memory_path_conflict_error": PathTaken}
_BY_STATUS = {401: BadKey, 402: Billing, 403: Forbidden, 404: NotFound, 408: Unavailable}


def classify(status: int, body: dict[str, Any], *, has_retry_after: bool) -> type[ApiError]:
    if kind := _BY_CODE.get(_error_code(body)):
        return kind
    if status == 429:
        return RateLimited if has_retry_after else SpendCap
    if 300 <= status < 400:
        return Redirected
    # A 404 makes the mirror forget things, so one from a gateway must not pass for the API's.
    if status >= 500 or (status == 404 and not body):
        return Unavailable
    return _BY_TYPE.get(str(body.get("type"))) or _BY_STATUS.get(status, Refused)


def _error_code(body: dict[str, Any]) -> str:
    details = body.get("details")
    if isinstance(details, dict):
        return str(details.get("error_code") or "")
    return ""
