"""The kinds of plan, and what each keeps for its page and for Retry. Never a folder or a search term."""

from typing import NotRequired, TypedDict

PRUNE = "prune"
MOVE = "move"
UNDO = "undo_prune"


class ChoiceFacts(TypedDict):
    search: bool
    folder: bool
    older_than: int | None
    duplicates: str
    # Not every store had been read in full.
    incomplete: bool
    # How many of the memories are in archived stores.
    archived: int
    # The store in which age and duplicates alone decided, if there is one.
    whole_store_id: NotRequired[str]
    # The label of the kind of finding that the memories were chosen for.
    holding: NotRequired[str]
    # Links to the memories are mended too.
    mends: NotRequired[bool]


class UndoFacts(TypedDict):
    undoes: str
    moved: bool
