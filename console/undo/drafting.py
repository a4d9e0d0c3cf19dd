"""What undo and restore share: a fresh mirror before planning, and a live check of what the plan rests on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from console import budget
from console.api.errors import ApiError
from console.api.limits import RETENTION_DAYS
from console.budget import Priority
from console.mirror import coverage, live, sync
from console.models import Step, Store, Version
from console.plans.actions.base import ARCHIVED
from console.undo import path_conflicts
from console.undo.changes import Change

UNREAD = "This store could not be read in full, so its history may have gaps."
_SYNCING = "It is still being read."
# About what a page can ask for at once within the default budget.
CHECKED_BY_ID = 40


def past_retention(time: datetime) -> bool:
    return time < timezone.now() - timedelta(days=RETENTION_DAYS)


@dataclass
class Drafter:
    """`Priority.PAGE` leaves slow reading, such as a first sync, to the worker."""

    priority: Priority
    progress: sync.Progress | None = None
    # Why each store could not be read, by id.
    unread: dict[str, str] = field(default_factory=dict)
    list_error: str = ""
    # Whether the plan needs more old versions than a page can check. Each step still checks its own.
    unchecked: bool = False

    @property
    def facts(self) -> dict[str, object]:
        return {"unread": self.unread, "list_error": self.list_error, "unchecked": self.unchecked}

    @property
    def complete(self) -> bool:
        return not self.unread and not self.list_error

    def catch_up(self, store_ids: Collection[str], *, full: bool = False) -> None:
        if wanted := [
            key for key in sorted(store_ids) if self.priority is not Priority.PAGE or self._quick(key)
        ]:
            self._note(sync.run(wanted, full=full, priority=self.priority, progress=self.progress))

    def _quick(self, store_id: str) -> bool:
        """Whether the store exists and has had its first sync."""
        try:
            store = Store.objects.filter(id=store_id).first() or live.store(store_id)
        except ApiError as error:
            self.unread[store_id] = str(error)
            return False
        if store and not store.synced:
            self.unread[store_id] = store.error or _SYNCING
        return bool(store and store.synced)

    def catch_up_all(self, first: Collection[str]) -> None:
        """A page reads only the stores in `first`, and takes the others as the worker left them."""
        if self.priority is not Priority.PAGE:
            self._note(sync.run(priority=self.priority, progress=self.progress))
            return
        self.catch_up(first)
        missing = Store.objects.filter(coverage.MISSING).values_list("id", "error")
        self.unread |= {store_id: error or _SYNCING for store_id, error in missing}
        self.list_error = coverage.of().list_error

    def steps(self, work_out: Callable[[], Sequence[Change]]) -> list[Step]:
        """Works the changes out again if the API no longer has a version that they need."""
        changes = work_out()
        if self._sources_changed([c for c in changes if c.pending and c.step.store_id not in self.unread]):
            changes = work_out()
        by_store = defaultdict(list)
        for change in changes:
            by_store[change.step.store_id].append(change)
        archived = {store.id for store in Store.objects.filter(id__in=list(by_store)) if store.archived_at}
        for change in changes:
            # The API would delete from an archived store, but nothing could bring that memory back.
            if change.step.store_id in archived:
                change.hold(ARCHIVED)
            elif change.step.store_id in self.unread:
                change.hold(UNREAD)
        return [step for key, found in by_store.items() for step in path_conflicts.arrange(key, found)]

    def _sources_changed(self, changes: list[Change]) -> bool:
        stores = {key: change.step.store_id for change in changes for key in change.needs}
        if len(stores) > CHECKED_BY_ID:
            self.unchecked = self.priority is Priority.PAGE
            if not self.unchecked:
                self.catch_up(set(stores.values()), full=True)
            return not self.unchecked
        try:
            found = live.checked(
                Version.objects.filter(id__in=list(stores)), budget.get_client(self.priority)
            )
        except ApiError as error:
            self.unread |= dict.fromkeys(stores.values(), str(error))
            return False
        return any(key not in found or found[key].redacted_at for key in stores)

    def _note(self, outcome: sync.Outcome) -> None:
        # A store that neither the API nor the mirror has was deleted, with all that was written to it.
        known = set(Store.objects.values_list("id", flat=True)) if outcome.failed else set()
        self.unread |= {key: why for key, why in outcome.failed.items() if why != sync.GONE or key in known}
        self.list_error = self.list_error or outcome.list_error
