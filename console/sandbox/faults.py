"""Failures to inject into calls."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

# The status and error code of each refusal that lasts until someone changes the organisation's account.
BLOCKS = {
    "cmek_key_disabled": (400, "cmek_key_disabled"),
    "organization_on_hold": (400, "organization_on_hold"),
    "spend_limit": (400, None),
    "spend_cap": (429, "enforced_spend_limit_reached"),
    "billing": (402, None),
}


@dataclass
class Fault:
    """Of the calls that match `method` and the regex `path`, lets `skip` pass and hits the next `times`.

    With `times=None` it hits all of them, until `lift()`. Faults act in list order, up to the first that
    replaces the reply.

    - `status`, `error_type`, `error_code`, `retry_after`, `should_retry`: an API error, with those headers.
    - `html`, `redirect_to`: a gateway's page (502), or a redirect (307).
    - `apply`: the write happens despite the error.
    - `drop`: the connection closes, before or after the write.
    - `hook`, `delay`: runs a function, or waits, before the call is handled.
    - `after`: runs a function after the call is handled, before its reply is sent.
    - `silent`: no reply comes. The connection closes when the fault is lifted.
    """

    method: str | None = None
    path: str = ""
    status: int | None = None
    times: int | None = 1
    skip: int = 0
    error_type: str | None = None
    html: bool = False
    retry_after: float | str | None = None
    should_retry: bool | None = None
    redirect_to: str | None = None
    drop: Literal["before", "after"] | None = None
    apply: bool = False
    hook: Callable[[], object] | None = None
    delay: float = 0.0
    hits: int = 0
    error_code: str | None = None
    after: Callable[[], object] | None = None
    silent: bool = False
    lifted: threading.Event = field(default_factory=threading.Event, init=False, repr=False, compare=False)

    @classmethod
    def block(cls, cause: str, **options: Any) -> Self:
        """Refuses every call for one of the causes in `BLOCKS`, until it is lifted."""
        status, error_code = BLOCKS[cause]
        return cls(**{"status": status, "error_code": error_code, "times": None, **options})

    def lift(self) -> None:
        """Ends the fault, and closes the connections that a silent one holds."""
        self.lifted.set()

    def strikes(self, method: str, path: str) -> bool:
        """Whether the fault applies to this call. Asking counts the call towards `skip` or `times`."""
        if self.lifted.is_set():
            return False
        if self.method not in (None, method) or not re.search(self.path, path):
            return False
        if self.skip > 0:
            self.skip -= 1
            return False
        if self.times is not None and self.hits >= self.times:
            return False
        self.hits += 1
        return True

    @property
    def reply_status(self) -> int | None:
        if self.status:
            return self.status
        if self.redirect_to:
            return 307
        if self.html:
            return 502
        return None

    @property
    def replaces_reply(self) -> bool:
        return bool(self.drop or self.silent or self.reply_status)

    @property
    def headers(self) -> dict[str, str]:
        headers = {}
        if self.retry_after is not None:
            headers["retry-after"] = str(self.retry_after)
        if self.should_retry is not None:
            headers["x-should-retry"] = str(self.should_retry).lower()
        if self.redirect_to is not None:
            headers["location"] = self.redirect_to
        return headers
