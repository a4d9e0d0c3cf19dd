"""The shapes of a receipt and its parts. They hold ids, counts and times, and no term, path or hash."""

from datetime import datetime
from typing import NotRequired, TypedDict

UNANSWERED = "It may be about this person, and nobody has said whether it is."


class Remaining(TypedDict):
    store_id: str
    # Empty where it is in a store's own name, description or metadata, or in a session's.
    memory_id: str
    session_id: NotRequired[str]
    version_ids: list[str]
    reason: str
    # The references of the legal holds under which it was retained.
    holds: NotRequired[list[str]]


class UnreadStore(TypedDict):
    store_id: str
    reason: str


class Result(TypedDict):
    """What a receipt and a later check have in common."""

    status: str
    statement: str
    as_of: str
    stores_read: int
    unread_stores: list[UnreadStore]
    remaining: list[Remaining]
    problems: list[str]
    # Counted from 1, in the order given.
    terms_without_hit: list[int]


class Export(TypedDict):
    at: str
    kind: str
    store_id: str
    by: str
    # False for another request's download, a list of changes, and where the store's history has gaps.
    certain: bool


class Transcripts(TypedDict):
    wrote: list[str]
    had_store_attached: list[str]
    unknown_for_stores: list[str]


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
