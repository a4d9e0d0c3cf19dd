"""Brings the mirror up to date after a plan's steps, so that its aim can be judged from there."""

from collections.abc import Collection

from console.api.errors import Passing
from console.budget import Priority
from console.mirror import sync
from console.models import Leftover, Plan, Step, Store, Version
from console.plans import executor

UNREAD = "This store could not be read afterwards, so the result is not confirmed."


class _Outage(Passing):
    """Passes on the words of an error that a sync met."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self._reason = reason

    def __str__(self) -> str:
        return self._reason


def catch_up(plan: Plan, store_ids: Collection[str], *, heads: bool = False) -> list[Leftover]:
    """Returns a leftover for each store that could not be read. In an outage it raises, so the plan waits."""
    stores = Store.objects.filter(id__in=store_ids).order_by("id")
    # A first sync can take an hour, and is the worker's job.
    failed = {store.id: store.error for store in stores if not store.synced}
    if synced := [store.id for store in stores if store.synced]:
        outcome = sync.run(synced, heads=heads, priority=_priority(plan))
        wait_out(outcome)
        failed |= outcome.failed
    return [Leftover(store_id=key, reason=f"{UNREAD} {why}".strip()) for key, why in failed.items()]


def wait_out(outcome: sync.Outcome) -> None:
    """Raises if the sync met trouble that will pass, so that the plan waits and tries again."""
    if outcome.passing:
        raise _Outage(outcome.failed[min(outcome.passing)])


def writes_are_listed(plan: Plan, store_id: str) -> bool:
    """Whether the listing shows the plan's writes to the store, and so every write before them."""
    written = plan.steps.filter(store_id=store_id).values("result_version_id")
    unlisted = Version.objects.filter(id__in=written, listed=False)
    return deletions_are_listed(plan, store_id) and not unlisted.exists()


def deletions_are_listed(plan: Plan, store_id: str) -> bool:
    deletes = plan.steps.filter(store_id=store_id, action=Step.Action.DELETE, state=Step.State.DONE)
    listed = Version.objects.filter(store_id=store_id, operation="deleted")
    return not deletes.exclude(memory_id__in=listed.values("memory_id")).exists()


def _priority(plan: Plan) -> Priority:
    if plan.steps.count() <= executor.SMALL:
        return Priority.PAGE
    return Priority.TASK
