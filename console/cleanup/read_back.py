"""Reads back what a prune, a move or their undo did, and mends what a race cost.

A delete is checked against the hash of the memory's text alone. So in the moment between the console's last
look and its delete, an agent can rename the memory, or remove the copy that was to stay.
"""

import time
from collections import defaultdict
from collections.abc import Iterator

from django.conf import settings

from console.api.client import Reader
from console.cleanup import mending
from console.cleanup.facts import ChoiceFacts
from console.links import services as links
from console.mirror import tree
from console.models import Leftover, Memory, Plan, Step, Version
from console.plans import catching_up, groups, heads
from console.plans.kinds import ReadBack
from console.thread_pool import batches

RENAMED = "It was renamed just before it was deleted, so it was put back under its new path."
KEEPER_LOST = "The copy that was to stay has changed or gone, so this one was put back."
RENAMED_NOT_BACK = (
    "It was renamed just before it was deleted, and could not be put back. Undo brings it back."
)
LAST_COPY_NOT_BACK = "The copy that was to stay has changed or gone, so no copy is left. Undo brings it back."
NOT_LISTED = (
    "The API has not listed these deletions yet, so a rename just before one would not have been seen."
)
NOT_ALL_READ = "Not every store had been read in full for the preview, so more memories may qualify."
MOVED_AGAIN = "It was moved again while this ran."


def after_prune(plan: Plan, facts: ChoiceFacts, api: Reader) -> ReadBack:
    found = ReadBack(unread_at_preview(plan, facts))
    by_store = defaultdict(list)
    for step in plan.steps.filter(
        action=Step.Action.DELETE, state__in=[Step.State.DONE, Step.State.PUT_BACK]
    ):
        by_store[step.store_id].append(step)
    found.leftovers += _await_listing(plan, set(by_store))
    for store_id, deletes in by_store.items():
        _Mender(plan, store_id, api, found).mend(deletes)
    return with_links(found, plan, api)


def with_links(found: ReadBack, plan: Plan, api: Reader) -> ReadBack:
    of_links = links.read_back(plan, api)
    return ReadBack([*found.leftovers, *of_links.leftovers], [*found.repairs, *of_links.repairs])


def is_unconfirmed(plan: Plan) -> bool:
    """Whether a store could not be read back. A new preview would not make up for that check."""
    about_stores = plan.leftovers.filter(of_step=False, memory_id="")
    return about_stores.exclude(reason=NOT_ALL_READ).exists()


def unread_at_preview(plan: Plan, facts: ChoiceFacts) -> list[Leftover]:
    if facts["incomplete"] and not plan.cancelled:
        return [Leftover(store_id=plan.store_id, reason=NOT_ALL_READ)]
    return []


def out_of_place(plan: Plan, api: Reader) -> Iterator[Leftover]:
    """Each memory that is not at the path that the plan gave it. An edit since is no concern of a move."""
    if plan.cancelled:
        return
    done = mending.changes(plan).filter(state=Step.State.DONE)
    for store_id in set(done.values_list("store_id", flat=True)):
        written = Version.objects.filter(id__in=done.filter(store_id=store_id).values("result_version_id"))
        paths = dict(written.values_list("memory_id", "path"))
        now = heads.read(store_id, paths, api)
        for memory_id, path in paths.items():
            if memory_id not in now:
                yield Leftover(store_id=store_id, memory_id=memory_id, reason=heads.DELETED_SINCE)
            elif path and now[memory_id].path != path:
                yield Leftover(store_id=store_id, memory_id=memory_id, reason=MOVED_AGAIN)


def _await_listing(plan: Plan, store_ids: set[str]) -> list[Leftover]:
    """Catches up until the deletions are listed, and with them whatever came just before."""
    deadline = time.monotonic() + settings.LISTING_WAIT_SECONDS
    pause = 0.2
    unread: list[Leftover] = []
    while True:
        unread += catching_up.catch_up(plan, store_ids)
        readable = store_ids - {leftover.store_id for leftover in unread}
        store_ids = {key for key in readable if not catching_up.deletions_are_listed(plan, key)}
        if not store_ids or time.monotonic() >= deadline:
            return unread + [Leftover(store_id=key, reason=NOT_LISTED) for key in sorted(store_ids)]
        time.sleep(min(pause, max(0, deadline - time.monotonic())))
        pause *= 2


class _Mender:
    """Adds one store's repairs to a read-back, each with the leftover that stands if it cannot be made."""

    def __init__(self, plan: Plan, store_id: str, api: Reader, found: ReadBack) -> None:
        self._store_id = store_id
        self._api = api
        self._found = found
        self._tried = set(plan.steps.exclude(puts_back=None).values_list("puts_back", flat=True))
        self._mending: set[int] = set()

    def mend(self, deletes: list[Step]) -> None:
        spares = defaultdict(list)
        for batch in batches(deletes):
            bases = Version.objects.select_related("memory").in_bulk([step.base_id for step in batch])
            for step in batch:
                base = bases.get(step.base_id)
                # What was redacted since was meant to go.
                if base and base.path:
                    self._mend_rename(step, base)
                    spares[step.keeper_id].append((step, base))
        spares.pop("", None)
        self._mend_lost_copies(spares)

    def _mend_rename(self, step: Step, base: Version) -> None:
        memory = base.memory
        if step.state != Step.State.DONE or memory.head_id == base.id or memory.path in (base.path, None):
            return
        self._note(step, RENAMED_NOT_BACK)
        if step.id not in self._tried:
            repair = self._put_back(step, RENAMED)
            repair.path_source_id = memory.head_id or base.id

    def _mend_lost_copies(self, spares: dict[str, list[tuple[Step, Version]]]) -> None:
        keepers = Version.objects.filter(path__isnull=False).in_bulk(list(spares))
        now = heads.read(self._store_id, {keeper.memory_id for keeper in keepers.values()}, self._api)
        for keeper in keepers.values():
            head = now.get(keeper.memory_id)
            if head and head.sha == keeper.sha:
                continue
            copies = spares[keeper.id]
            if any(step.id in self._mending for step, _ in copies) or _is_no_loss(keeper):
                continue
            if not self._has_a_copy({keeper.sha, *(base.sha for _, base in copies)}):
                self._put_one_back([step for step, _ in copies if step.state == Step.State.DONE])

    def _has_a_copy(self, shas: set[str | None]) -> bool:
        candidates = set(tree.live(self._store_id).filter(sha__in=shas).values_list("id", flat=True))
        return any(head.sha in shas for head in heads.read(self._store_id, candidates, self._api).values())

    def _put_one_back(self, deletes: list[Step]) -> None:
        """If that fails, perhaps as its path is taken, the next round tries another copy."""
        if deletes:
            self._note(deletes[0], LAST_COPY_NOT_BACK)
        if untried := [step for step in deletes if step.id not in self._tried]:
            self._put_back(untried[0], KEEPER_LOST)

    def _put_back(self, step: Step, reason: str) -> Step:
        repair = groups.put_back(step, reason)
        self._found.repairs.append(repair)
        self._mending.add(step.id)
        return repair

    def _note(self, step: Step, reason: str) -> None:
        self._found.leftovers.append(
            Leftover(store_id=step.store_id, memory_id=step.memory_id, reason=reason)
        )


def _is_no_loss(keeper: Version) -> bool:
    """Whether the kept copy was only added to, or was changed on purpose by someone at this console."""
    memory = Memory.objects.select_related("head__text").filter(id=keeper.memory_id).first()
    if memory is None or memory.head is None:
        return False
    if memory.deleted_at:
        return bool(memory.deleted_by)
    if memory.head.written_by:
        return True
    return bool(keeper.content) and (keeper.content or "") in (memory.head.content or "")
