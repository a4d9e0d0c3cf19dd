"""Syncs many stores at once, and says which could not be read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from django.utils import timezone

from console import budget
from console.api.errors import ApiError, BadKey, NotFound, SpendCap, Unreachable
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.mirror import live, store_list
from console.mirror.store_sync import StoreSync
from console.models import Store, Tombstone, Workspace
from console.thread_pool import for_each

Progress = Callable[[int, int], None]

GONE = "The API does not have this store."
_BUSY = "Its first sync is still under way. Try again when that has finished."


@dataclass
class Outcome:
    """`read` and `failed` are by store id. A store that turned out to be deleted is in neither."""

    read: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    list_error: str = ""

    @property
    def complete(self) -> bool:
        return not self.failed and not self.list_error


def start() -> None:
    """Records that someone agreed to a local copy being made."""
    if not Workspace.get().started_at:
        Workspace.objects.update(started_at=timezone.now())


def run(
    store_ids: Sequence[str] = (),
    *,
    full: bool = False,
    heads: bool = False,
    priority: Priority = Priority.TASK,
    progress: Progress | None = None,
) -> Outcome:
    """Catches up these stores, or all of them. `full` reconciles, and `heads` lists the heads as well."""
    start()
    api = budget.get_client(priority)
    outcome = Outcome()
    if store_ids:
        todo = []
        for store_id in store_ids:
            try:
                if found := live.store(store_id, api):
                    todo.append(found)
                elif not Tombstone.objects.filter(store_id=store_id).exists():
                    outcome.failed[store_id] = GONE
            except ApiError as error:
                outcome.failed[store_id] = _note_failure(store_id, error)
    else:
        outcome.list_error = store_list.refresh(api)
        todo = list(Store.objects.order_by("-created_at"))
    if Workspace.get().all_vanished and not store_ids:
        outcome.failed = {store.id: GONE for store in todo}
        return outcome

    def report(done: int) -> None:
        if progress:
            progress(done, len(todo))

    stores(todo, full=full, heads=heads, priority=priority, outcome=outcome, on_store=report)
    if GONE in outcome.failed.values():
        _drop_deleted(outcome, priority)
    return outcome


def stores(
    todo: Iterable[Store],
    *,
    full: bool,
    priority: Priority,
    heads: bool = False,
    outcome: Outcome | None = None,
    on_store: Callable[[int], None] | None = None,
) -> Outcome:
    result = outcome or Outcome()
    # These would fail the same way, slowly, for each of thousands of stores.
    hopeless: list[ApiError] = []

    def sync_one(store: Store) -> None:
        try:
            if hopeless:
                raise hopeless[0]
            job = StoreSync(store, priority)
            job.reconcile() if full else job.catch_up(heads=heads)
            result.read.append(store.id)
        except leases.Busy:
            result.failed[store.id] = _BUSY
        except ApiError as error:
            if isinstance(error, BadKey | Unreachable | SpendCap):
                hopeless.append(error)
            result.failed[store.id] = _note_failure(store.id, error)
        if on_store:
            on_store(len(result.read) + len(result.failed))

    for_each(sync_one, todo)
    return result


def _note_failure(store_id: str, error: ApiError) -> str:
    reason = GONE if isinstance(error, NotFound) else str(error)
    with write_transaction():
        Store.objects.filter(id=store_id).update(error=reason, tried_at=timezone.now())
        if reason == GONE:
            Workspace.objects.update(list_due_at=timezone.now())
    return reason


def _drop_deleted(outcome: Outcome, priority: Priority) -> None:
    known = set(Store.objects.filter(id__in=list(outcome.failed)).values_list("id", flat=True))
    if known and not store_list.refresh(budget.get_client(priority)):
        for store_id in known - set(Store.objects.values_list("id", flat=True)):
            del outcome.failed[store_id]
