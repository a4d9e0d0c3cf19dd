"""Planners for one memory: create, edit, delete and roll back."""

from console.models import Memory, Step, Store, Version
from console.plans.draft import Draft, Invalid, valid_content, valid_path
from console.plans.steps import check_writable, memory_step


def create(store: Store, *, path: str, content: str) -> Draft:
    check_writable(store)
    new = Step(
        action=Step.Action.CREATE, store_id=store.id, path=valid_path(path), content=valid_content(content)
    )
    return Draft("create", [new], store.id)


def edit(base: Version, *, content: str, path: str) -> Draft:
    """Has no step if nothing changed. Only what changed is sent, so a rename made meanwhile stays."""
    check_writable(base.store)
    changes = {}
    # Compared as typed first, as a path may really end in a space.
    if path != base.path and valid_path(path) != base.path:
        changes["path"] = valid_path(path)
    if content != base.content:
        changes["content"] = valid_content(content)
    if not changes:
        return Draft("edit", [], base.store_id)
    step = memory_step(Step.Action.UPDATE, base.memory, base_id=base.id, **changes)
    return Draft("edit", [step], base.store_id)


def delete(memory: Memory, *, seen_head: str) -> Draft:
    return Draft("delete", [memory_step(Step.Action.DELETE, memory, base_id=seen_head)], memory.store_id)


def roll_back(to: Version, *, seen_head: str, path: str = "") -> Draft:
    """Writes a version's content as the new head. A deleted memory is created again, at `path`."""
    memory = to.memory
    check_writable(to.store)
    if to.sha is None:
        raise Invalid("This version holds no text to go back to.")
    if memory.deleted_at and seen_head:
        raise Invalid("The memory was deleted after this was planned. You can create it again below.")
    if memory.deleted_at:
        again = Step(
            action=Step.Action.CREATE,
            store_id=to.store_id,
            source_ids=[to.id],
            path=path if path == memory.path else valid_path(path),
        )
        return Draft("undelete", [again], to.store_id)
    step = memory_step(Step.Action.UPDATE, memory, base_id=seen_head, source_ids=[to.id])
    return Draft("roll_back", [step], to.store_id)
