"""The three ways to bring one store up to date: first sync, catch-up and reconcile."""

import itertools
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, Min
from django.utils import timezone

from console import budget
from console.api import limits, records
from console.api.client import Reader
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.mirror import ingest, live, purge
from console.mirror.listing import Listing
from console.mirror.retention import Retention
from console.models import Memory, Store, Version, Window
from console.thread_pool import TaskGroup, parallel, raise_if_stopped, read_ahead

OVERLAP = timedelta(minutes=2)
_WAIT_FOR_OTHER_SYNC = 15 * 60
# After so many edits a history is taken to be much longer than the list of memories.
_EDITS_WORTH_HEADS = 200
_VERSIONS_IN_A_GLANCE = limits.PAGE_SIZE // 2

VersionPage = records.Page[records.Version]


class StoreSync:
    def __init__(self, store: Store, api: Reader, retention: Retention) -> None:
        self._store = store
        self._api = api
        self._retention = retention
        self._versions = Version.objects.filter(store_id=store.id)
        self._memories = Memory.objects.filter(store_id=store.id, deleted_at=None)
        self._began = timezone.now()
        self._server_began: datetime | None = None
        self._listed_heads: set[str] | None = None

    def catch_up(self, *, heads: bool = False) -> None:
        if not self._store.synced and self._first_sync(heads=heads):
            return
        assert self._store.cursor
        since = self._store.cursor - OVERLAP
        # After a burst the overlap alone would fill pages of texts that are already here.
        crowded = self._versions.filter(created_at__gte=since)[limits.FULL_PAGE_SIZE // 2 :].exists()
        self._list([Window(since=since)], full=not crowded)
        if heads:
            self._read_heads()
            self._confirm_unlisted_heads()
        self._complete()
        self._save(cursor=self._server_began, caught_up_at=self._began, error="")

    def glance(self) -> None:
        """Reads what is new since the last catch-up, in one call even just after a burst.

        It reads the overlap only as far back as the last few versions. So the cursor stays, and a version
        that was listed late, behind those, is left to the next catch-up.
        """
        cursor = self._store.cursor
        assert cursor
        overlap = self._versions.filter(created_at__range=(cursor - OVERLAP, cursor)).order_by("-created_at")
        since = overlap.values_list("created_at", flat=True)[_VERSIONS_IN_A_GLANCE:].first()
        if since is None:
            self.catch_up()
            return
        self._list([Window(since=since)], full=False)
        self._complete()

    def reconcile(self) -> None:
        if not self._store.synced and self._first_sync(heads=True):
            return
        self._began = timezone.now()
        self._list([Window()], full=False, on_page=self._stamp_versions)
        self._read_heads()
        self._confirm_unlisted_heads()
        self._forget_absent_versions()
        self._complete()
        self._save(cursor=self._server_began, caught_up_at=self._began, reconciled_at=self._began, error="")

    def _first_sync(self, *, heads: bool) -> bool:
        """Finishes the first sync. True if it ran from an empty store to the end, and so saw everything."""
        with leases.hold(f"store:{self._store.id}", wait=_WAIT_FOR_OTHER_SYNC):
            store = Store.objects.filter(id=self._store.id).first()
            if store is None:
                return True
            self._store = store
            self._began = timezone.now()
            if store.synced:
                return False
            unbroken = store.cursor is None and not self._versions.exists()
            self._read_history(heads=heads)
            self._confirm_unlisted_heads()
            self._complete()
            finished: dict[str, Any] = {"heads_synced": True, "history_synced": True, "error": ""}
            if unbroken:
                finished.update(caught_up_at=self._began, reconciled_at=self._began)
                if self._listed_heads is None:
                    # Only the heads would have shown a write whose version is not listed yet.
                    finished["reconciled_at"] -= OVERLAP
            self._save(**finished)
            self._server_began = None
            return unbroken

    def _read_history(self, *, heads: bool) -> None:
        """Reads every version. Once the store has a cursor, its saved windows are all that is left.

        The history names the heads. They are listed too if `heads` asks for them, if one may have expired, or
        beside a long history. They have the higher priority, so that the store can be browsed meanwhile.
        """
        whole = Window(store_id=self._store.id)
        tasks = TaskGroup()
        edits = itertools.count(1)

        def note(page: VersionPage) -> None:
            if self._store.cursor is None:
                with write_transaction():
                    if page.more:
                        whole.save()
                    self._save(cursor=page.server_time)
            counted = [next(edits) for version in page.items if version.operation == "modified"]
            if _EDITS_WORTH_HEADS in counted and not heads and not self._store.heads_synced:
                tasks.run(self._read_heads)

        windows = [whole]
        if self._store.cursor:
            windows = list(Window.objects.filter(store_id=self._store.id))
        with tasks:
            if heads and not self._store.heads_synced:
                tasks.run(self._read_heads)
            self._list(windows, full=True, on_page=note, api=budget.get_client(Priority.HISTORY))
        if not self._store.heads_synced and not self._retention.covers(self._store):
            self._read_heads()

    def _list(
        self,
        windows: list[Window],
        *,
        full: bool,
        on_page: Callable[[VersionPage], None] | None = None,
        api: Reader | None = None,
    ) -> None:
        def keep(page: VersionPage) -> None:
            self._server_began = self._server_began or page.server_time
            if page.items:
                self._retention.note_listed(page.items[-1].created_at)
            ingest.versions(self._store.id, page.items)
            if on_page:
                on_page(page)

        Listing(api or self._api, self._store, full=full, on_page=keep).read(windows)

    def _read_heads(self) -> None:
        listed: set[str] = set()
        for page in read_ahead(self._api.memories(self._store.id)):
            ingest.heads(self._store.id, page.items)
            listed.update(memory.id for memory in page.items)
            raise_if_stopped()
        self._listed_heads = listed
        self._save(heads_synced=True)

    def _confirm_unlisted_heads(self) -> None:
        """A memory can have versions and yet be deleted, as its `deleted` version may not be listed."""
        if self._listed_heads is not None:
            absent = set(self._memories.values_list("id", flat=True)) - self._listed_heads
            parallel(lambda memory_id: live.head(self._store.id, memory_id, self._api), absent)

    def _stamp_versions(self, page: VersionPage) -> None:
        with write_transaction():
            Version.objects.filter(id__in=[v.id for v in page.items]).update(seen_at=timezone.now())

    def _forget_absent_versions(self) -> None:
        """A version old enough to expire is taken as expired. Any other, or a head, is asked for by id."""
        absent = self._versions.filter(seen_at__lt=self._began, expired=False)
        cutoff = (self._server_began or self._began) - timedelta(days=limits.RETENTION_DAYS)
        live_heads = self._memories.exclude(head=None).values("head_id")
        aged = absent.filter(created_at__lt=cutoff).exclude(id__in=live_heads)
        purge.expired(list(aged.values_list("id", flat=True)))
        parallel(lambda version: live.check(self._api, version), absent)

    def _complete(self) -> None:
        """Fetches what listings left open: texts, and heads that versions alone do not settle."""
        missing = live.unfetched(self._versions)
        if count := missing.count():
            span = missing.aggregate(since=Min("created_at"), until=Max("created_at"))
            in_span = self._versions.filter(created_at__range=(span["since"], span["until"])).count()
            if in_span / limits.FULL_PAGE_SIZE + 1 < count:
                self._list([Window(**span)], full=True)
            live.fetch_texts(self._versions, self._api)
        unsure = Memory.objects.filter(store_id=self._store.id, unsure=True).values_list("id", flat=True)
        parallel(lambda memory_id: live.head(self._store.id, memory_id, self._api), unsure)

    def _save(self, **fields: Any) -> None:
        with write_transaction():
            Store.objects.filter(id=self._store.id).update(**fields)
        for name, value in fields.items():
            setattr(self._store, name, value)
