"""Creating, changing, archiving and deleting a store."""

from datetime import timedelta

from django.utils import timezone

from console.api import records
from console.api.client import items
from console.api.errors import ApiError, NotFound, Refused
from console.db import files
from console.mirror import ingest, live, purge
from console.models import Role, Store
from console.plans.actions.base import ARCHIVED, Action, Halt

_CLOCK_MARGIN = timedelta(minutes=10)


class _StoreAction(Action):
    def _keep(self, store: records.Store) -> None:
        ingest.stores([store], asked_at=timezone.now())
        self.step.result_id = store.id


class CreateStore(_StoreAction):
    # Names are not unique, so nothing would stop a second one.
    repeatable = False

    def send(self) -> None:
        self._keep(self.api.create_store(**self.step.payload))

    def happened(self) -> bool:
        assert self.step.sent_at
        earlier = set(Store.objects.filter(seen_at__lt=self.step.sent_at).values_list("id", flat=True))
        for store in items(self.api.stores(since=self.step.sent_at - _CLOCK_MARGIN)):
            if store.id not in earlier and all(getattr(store, k) == v for k, v in self.step.payload.items()):
                self._keep(store)
                return True
        return False


class UpdateStore(_StoreAction):
    def send(self) -> None:
        self._keep(self.api.update_store(self.step.store_id, self.step.payload))
        files.checkpoint()

    def happened(self) -> bool:
        store = live.store(self.step.store_id, self.api)
        if store is None:
            return False
        changes = dict(self.step.payload)
        pairs = changes.pop("metadata", {})
        has_metadata = all(store.metadata.get(key) == value for key, value in pairs.items())
        return has_metadata and all(getattr(store, name) == value for name, value in changes.items())

    def explain(self, error: ApiError) -> Halt | None:
        if not isinstance(error, Refused):
            return None
        store = live.store(self.step.store_id, self.api)
        return Halt("archived", ARCHIVED) if store and store.archived_at else None


class ArchiveStore(_StoreAction):
    role = Role.ADMIN

    def send(self) -> None:
        self._keep(self.api.archive_store(self.step.store_id))

    def happened(self) -> bool:
        store = live.store(self.step.store_id, self.api)
        return bool(store and store.archived_at)


class DeleteStore(_StoreAction):
    role = Role.ADMIN

    def send(self) -> None:
        try:
            self.api.delete_store(self.step.store_id)
        except NotFound:
            if not self.happened():
                raise
        purge.store(self.step.store_id)

    def happened(self) -> bool:
        if live.store(self.step.store_id, self.api):
            return False
        purge.store(self.step.store_id)
        return True
