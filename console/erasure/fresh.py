"""Reads memories again before their text leaves the console, so that nothing redacted goes with it."""

from collections import Counter

from console import budget
from console.api.errors import Unavailable
from console.api.limits import PAGE_SIZE
from console.budget import Priority
from console.mirror import live, sync
from console.models import Version
from console.thread_pool import parallel


def read_histories(memories: list[tuple[str, str]]) -> None:
    """Lists the versions of each (store id, memory id), or a whole store's where that takes fewer calls."""
    per_store = Counter(store_id for store_id, _ in memories)
    sizes = {store_id: Version.objects.filter(store_id=store_id).count() for store_id in per_store}
    whole = [key for key, count in per_store.items() if count > 2 * sizes[key] / PAGE_SIZE + 3]
    if whole and not sync.run(whole, full=True).complete:
        raise Unavailable
    api = budget.get_client(Priority.TASK)
    singly = [ids for ids in memories if ids[0] not in whole]
    parallel(lambda ids: live.history(*ids, api, whole=True), singly)
