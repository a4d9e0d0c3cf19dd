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
from console.mirror import coverage, live, old_paths, sync
from console.models import Step, Store
from console.plans.actions.base import ARCHIVED
from console.undo import dependencies, path_conflicts
from console.undo.changes import Change
from console.undo.facts import ReadingFacts

UNREAD = "This store could not be read in full, so its history may have gaps."
_SYNCING = "It is still being read."
# About what a page can ask for at once within the default budget.
CHECKED_BY_ID = 40


def past_retention(time: datetime) -> bool:
    return time < timezone.now() - timedelta(days=RETENTION_DAYS)


def arrange(changes: Sequence[Change], unread: Collection[str]) -> list[Step]:
    """The changes as steps, with those held back that cannot be made, and those grouped that belong so."""
    by_store = defaultdict(list)
    for change in changes:
        by_store[change.step.store_id].append(change)
    archived = {store.id for store in Store.objects.filter(id__in=list(by_store)) if store.archived_at}
    for change in changes:
        # The API would delete from an archived store, but nothing could bring that memory back.
        if change.step.store_id in archived:
            change.hold(ARCHIVED)
        elif change.step.store_id in unread:
            change.hold(UNREAD)
    needed = [change for key, found in by_store.items() for change in path_conflicts.settle(key, found)]
    return dependencies.steps(needed)


@dataclass
class Drafter:
    """`Priority.PAGE` leaves slow reading, such as a first sync, to the worker."""

    priority: Priority
    progress: sync.Progress | None = None
    # What could not be read, and why.
    outcome: sync.Outcome = field(default_factory=sync.Outcome)
    unchecked: bool = False

    @property
    def facts(self) -> ReadingFacts:
        return {
            "unread": self.outcome.failed,
            "list_error": self.outcome.list_error,
            "unchecked": self.unchecked,
        }

    def catch_up(self, store_ids: Collection[str]) -> None:
        wanted = sorted(store_ids)
        if self.priority is Priority.PAGE:
            wanted = list(filter(self._is_quick_to_read, wanted))
        if wanted:
            self._note(sync.run(wanted, priority=self.priority, progress=self.progress))

    def catch_up_all(self, first: Collection[str]) -> None:
        """A page reads only the stores in `first`, and takes the others as the worker left them."""
        if self.priority is not Priority.PAGE:
            self._note(sync.run(priority=self.priority, progress=self.progress))
            return
        self.catch_up(first)
        missing = Store.objects.filter(coverage.MISSING).values_list("id", "error")
        self.outcome.failed |= {store_id: error or _SYNCING for store_id, error in missing}
        self.outcome.list_error = coverage.of().list_error

    def steps(self, work_out: Callable[[], Sequence[Change]]) -> list[Step]:
        """Works the changes out again if the API no longer has a version that they need."""
        changes = work_out()
        readable = [change for change in changes if change.step.store_id not in self.outcome.failed]
        if self._sources_changed([change for change in readable if change.pending]):
            changes = work_out()
        return arrange(changes, self.outcome.failed)

    def _is_quick_to_read(self, store_id: str) -> bool:
        """Whether the store exists and has had its first sync."""
        try:
            store = Store.objects.filter(id=store_id).first() or live.store(store_id)
        except ApiError as error:
            self.outcome.failed[store_id] = str(error)
            return False
        if store and not store.synced:
            self.outcome.failed[store_id] = store.error or _SYNCING
        return bool(store and store.synced)

    def _sources_changed(self, changes: list[Change]) -> bool:
        needed = {key for change in changes for key in change.needs}
        self.unchecked = self.priority is Priority.PAGE and len(needed) > CHECKED_BY_ID
        if self.unchecked:
            return False
        check = old_paths.Check(budget.get_client(self.priority))
        check.ask_about(needed)
        self.outcome.failed |= {store_id: str(error) for store_id, error in check.errors.items()}
        return old_paths.readable(needed) != needed

    def _note(self, outcome: sync.Outcome) -> None:
        for store_id, why in outcome.failed.items():
            # A store that neither the API nor the mirror has was deleted, with all that was written to it.
            if why != sync.GONE or Store.objects.filter(id=store_id).exists():
                self.outcome.failed[store_id] = why
        self.outcome.list_error = self.outcome.list_error or outcome.list_error
