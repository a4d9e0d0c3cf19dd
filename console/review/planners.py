"""Planner for taking a memory back to how it was last reviewed."""

from console.memories import services as memories
from console.plans.draft import Draft, Invalid
from console.plans.steps import check_writable
from console.review.item import Item
from console.review.marks import DELETION


def roll_back(item: Item, *, shown: str, against: str) -> Draft:
    """Restores the text and the path. A new memory is deleted, and a deleted one is created again.

    `shown` and `against` are the two ends of the diff that the person saw.
    """
    memory = item.memory
    base = item.base
    # The API would delete from an archived store, but nothing could bring that memory back.
    check_writable(memory.store)
    if against != item.review.version_id:
        raise Invalid("Its review changed after this diff was shown, so nothing was rolled back.")
    if shown != item.state:
        raise Invalid("The memory changed after this diff was shown, so nothing was rolled back.")
    if item.is_new and not memory.deleted_at:
        return memories.delete(memory, seen_head=shown)
    if base is None or base.path is None:
        raise Invalid("There is no reviewed version to go back to. Edit the memory instead.")
    if shown == DELETION:
        return memories.roll_back(base, seen_head="", path=base.path)
    draft = memories.roll_back(base, seen_head=shown)
    if base.path != memory.path:
        draft.steps[0].path = base.path
    return draft
