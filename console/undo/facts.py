"""The kinds of plan, and what each keeps for its page."""

from typing import TypedDict

UNDO_SESSION = "undo_session"
RESTORE_STORE = "restore_store"


class ReadingFacts(TypedDict):
    # Why each store could not be read, by id.
    unread: dict[str, str]
    list_error: str
    # The plan needs more old versions than a page can check. Each step still checks its own.
    unchecked: bool


class SessionFacts(ReadingFacts):
    session_id: str
    can_write: bool
    running: bool
    status_unknown: bool
    past_retention: bool
    # How many of the memories that it wrote need no change.
    settled: int


class RestoreFacts(ReadingFacts):
    to: str
    past_retention: bool
