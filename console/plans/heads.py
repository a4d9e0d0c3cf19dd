"""Reads back the memories that a plan wrote, in as few calls as it can."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from console.api import records
from console.api.client import Reader
from console.api.errors import NotFound
from console.api.limits import PAGE_SIZE
from console.mirror import ingest, live
from console.models import Leftover, Memory, Plan, Step
from console.thread_pool import parallel

OVERWRITTEN = "It was changed again meanwhile, so it is not as planned."
DELETED_SINCE = "It was deleted meanwhile."
NOT_DELETED = "The API still has it."
_WRITES = (Step.Action.CREATE, Step.Action.UPDATE, Step.Action.DELETE)


def read(
    store_id: str, memory_ids: Collection[str], api: Reader, *, deleted: Collection[str] = ()
) -> dict[str, records.Memory]:
    """Those of the memories that are live now, by id, perhaps without their text.

    `deleted` are those whose deletion the API has confirmed, so that their absence needs no second look.
    """
    listing_calls = Memory.objects.filter(store_id=store_id, deleted_at=None).count() // PAGE_SIZE + 1
    found: dict[str, records.Memory] = {}
    unseen = set(memory_ids)
    try:
        if listing_calls < len(unseen):
            for page in api.memories(store_id):
                ingest.heads(store_id, page.items)
                found |= {memory.id: memory for memory in page.items if memory.id in unseen}
            # A listing can skip a memory that is renamed while it runs.
            unseen -= {*found, *deleted}
        asked = parallel(lambda memory_id: live.head(store_id, memory_id, api), unseen)
    except NotFound:
        return {}
    return found | {memory.id: memory for memory in asked if memory}


def writes_that_no_longer_stand(plan: Plan, api: Reader, *, needless: Iterable[Step] = ()) -> list[Leftover]:
    """Each memory that is not as the plan's last finished write to it left it.

    `needless` are unsaved steps for memories that were as wanted already, with that head as their result.
    """
    last_writes: dict[str, dict[str, Step]] = defaultdict(dict)
    done = plan.steps.filter(state=Step.State.DONE, action__in=_WRITES)
    for step in [*needless, *done.order_by("sent_at", "id")]:
        last_writes[step.store_id][step.result_id or step.memory_id] = step
    per_store = parallel(lambda store_id: list(_compare(store_id, last_writes[store_id], api)), last_writes)
    return [leftover for leftovers in per_store for leftover in leftovers]


def _compare(store_id: str, writes: dict[str, Step], api: Reader) -> Iterator[Leftover]:
    deleted = {memory_id for memory_id, step in writes.items() if step.action == Step.Action.DELETE}
    now = read(store_id, writes, api, deleted=deleted)
    for memory_id, step in writes.items():
        if reason := _difference(step, now.get(memory_id)):
            yield Leftover(store_id=store_id, memory_id=memory_id, reason=reason)


def _difference(step: Step, head: records.Memory | None) -> str:
    if step.action == Step.Action.DELETE:
        return NOT_DELETED if head else ""
    if head is None:
        return DELETED_SINCE
    return "" if head.head_id == step.result_version_id else OVERWRITTEN
