"""Syncs many stores at once, and says which could not be read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime

from django.utils import timezone

from console import breaker, budget
from console.api import errors
from console.api.errors import ApiError
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.mirror import live, retention, store_list
from console.mirror.outcome import GONE, Outcome
from console.mirror.store_sync import StoreSync
from console.models import Store, Tombstone, Workspace
from console.thread_pool import batches, for_each

__all__ = ["GONE", "Outcome", "Progress", "run", "start", "stores"]

Progress = Callable[[int, int], None]

_BUSY = "Its first sync is still under way. Try again when that has finished."


def start() -> None:
    """Records that someone agreed to a local copy being made."""
    if not Workspace.get().started_at:
        Workspace.objects.update(started_at=timezone.now())


def run(
    store_ids: Sequence[str] = (),
    *,
    full: bool = False,
    heads: bool = False,
    glance: bool = False,
    since: datetime | None = None,
    priority: Priority = Priority.TASK,
    progress: Progress | None = None,
) -> Outcome:
    """Catches up these stores, or all of them. `full` reconciles, and `heads` lists the heads as well.

    A store that has been caught up, or with `full` reconciled, after `since` counts as read. A `glance` is
    for advice on a page, and may miss a version that was listed late in a burst.
    """
    start()
    sync = _Sync(priority, full=full, heads=heads, glance=glance)
    done_before = _read_since(since, full=full)
    if store_ids:
        todo = sync.look_up([store_id for store_id in store_ids if store_id not in done_before])
    else:
        store_ids = sync.list_all()
        todo = [store_id for store_id in store_ids if store_id not in done_before]
    sync.outcome.read += [store_id for store_id in store_ids if store_id in done_before]
    total = len(todo) + len(sync.outcome.read) + len(sync.outcome.failed)

    def report(done: int) -> None:
        if progress:
            progress(done, total)

    sync.read(_loaded(todo), report)
    sync.drop_deleted()
    return sync.outcome


def stores(
    todo: Iterable[Store],
    *,
    full: bool,
    priority: Priority,
    heads: bool = False,
    glance: bool = False,
    on_store: Callable[[int], None] | None = None,
) -> Outcome:
    """Syncs stores that the mirror knows. `on_store` is told how many are done."""
    sync = _Sync(priority, full=full, heads=heads, glance=glance)
    sync.read(todo, on_store)
    return sync.outcome


def _loaded(store_ids: list[str]) -> Iterator[Store]:
    """A few at a time, to save memory. A store that was deleted meanwhile is left out."""
    for batch in batches(store_ids):
        found = Store.objects.in_bulk(batch)
        yield from (found[store_id] for store_id in batch if store_id in found)


def _read_since(since: datetime | None, *, full: bool) -> set[str]:
    if since is None:
        return set()
    sound = Store.objects.filter(heads_synced=True, history_synced=True, error="")
    column = "reconciled_at" if full else "caught_up_at"
    read = sound.filter(**{f"{column}__range": (since, timezone.now())})
    return set(read.values_list("id", flat=True))


class _Sync:
    def __init__(self, priority: Priority, *, full: bool, heads: bool, glance: bool) -> None:
        self.outcome = Outcome()
        self._full = full
        self._heads = heads
        self._glance = glance
        self._api = budget.get_client(priority)
        self._retention = retention.Retention()
        # An error that each of thousands of stores would meet too, so no more calls are made.
        self._halted_by: ApiError | None = None

    def list_all(self) -> list[str]:
        if error := store_list.refresh(self._api):
            self.outcome.add_list_error(error)
            self._halt_if_general(error)
        return list(retention.in_sync_order(Store.objects.all()).values_list("id", flat=True))

    def look_up(self, store_ids: Sequence[str]) -> list[str]:
        found = []
        for store_id in store_ids:
            if self._halted_by:
                self._fail([store_id], self._halted_by)
                continue
            try:
                store = live.store(store_id, self._api)
            except ApiError as error:
                self._fail([store_id], error)
                continue
            if store:
                found.append(store.id)
            elif not Tombstone.objects.filter(store_id=store_id).exists():
                self.outcome.failed[store_id] = GONE
        return found

    def read(self, todo: Iterable[Store], on_store: Callable[[int], None] | None) -> None:
        untried = []

        def read_one(store: Store) -> None:
            if self._halted_by:
                untried.append(store.id)
                return
            self._read_store(store)
            if on_store:
                on_store(len(self.outcome.read) + len(self.outcome.failed))

        for_each(read_one, todo)
        if self._halted_by:
            self._fail(untried, self._halted_by)

    def drop_deleted(self) -> None:
        """A store that the API lacks is no failure, once the list confirms that it was deleted."""
        gone = [store_id for store_id, reason in self.outcome.failed.items() if reason == GONE]
        known = list(Store.objects.in_bulk(gone))
        if not known or store_list.refresh(self._api):
            return
        for store_id in set(known) - set(Store.objects.in_bulk(known)):
            del self.outcome.failed[store_id]

    def _read_store(self, store: Store) -> None:
        job = StoreSync(store, self._api, self._retention)
        try:
            if self._full:
                job.reconcile()
            elif self._glance and not store.is_incomplete:
                job.glance()
            else:
                job.catch_up(heads=self._heads)
        except leases.Busy:
            self.outcome.failed[store.id] = _BUSY
            self.outcome.passing.add(store.id)
        except ApiError as error:
            self._fail([store.id], error)
        else:
            self.outcome.read.append(store.id)

    def _halt_if_general(self, error: ApiError) -> None:
        if error.affects_every_call:
            self._halted_by = error

    def _fail(self, store_ids: list[str], error: ApiError) -> None:
        error = breaker.cause_of(error)
        self._halt_if_general(error)
        reason = self.outcome.add_failures(store_ids, error)
        # An outage shows in all coverage while it lasts, and leaves no mark on the stores afterwards.
        if isinstance(error, errors.Down):
            return
        with write_transaction():
            for batch in batches(store_ids):
                Store.objects.filter(id__in=batch).update(error=reason, tried_at=timezone.now())
            if reason == GONE:
                Workspace.objects.update(list_due_at=timezone.now())
