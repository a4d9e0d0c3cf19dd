"""Checks old versions or deleted memories with the API, before their paths are shown.

A redaction made elsewhere reaches the mirror only with the daily reconcile. One listing covers a hundred
neighbouring versions, so a page of one store usually costs one call, and further calls are made at once.

The rows are changed in place, for showing. Do not save them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from console import budget
from console.api.client import Reader
from console.api.errors import ApiError
from console.api.limits import PAGE_SIZE
from console.mirror import ingest, live
from console.models import Memory, Version
from console.thread_pool import batches, parallel

T = TypeVar("T")

# Stands in for a path that the API could not be asked about.
UNCHECKED = "(path not checked)"
_REDACTABLE = (
    "path",
    "path_text_id",
    "sha",
    "size",
    "text_id",
    "redacted_at",
    "redactor_type",
    "redactor_id",
)


@dataclass(frozen=True)
class Checked(Generic[T]):
    """The rows in their order, less those that have expired. With an `error`, some paths are `UNCHECKED`."""

    items: list[T]
    error: ApiError | None


def check_versions(versions: Iterable[Version]) -> Checked[Version]:
    """A redacted version comes back without its path and text. Current versions cost nothing."""
    rows = list(versions)
    ids = [row.id for row in rows]
    check = Check()
    check.ask_about(ids)

    fresh = Version.objects.in_bulk(ids)
    kept = [row for row in rows if row.id in fresh]
    for row in kept:
        for name in _REDACTABLE:
            setattr(row, name, getattr(fresh[row.id], name))
        if row.path and row.id in check.unanswered:
            row.path = UNCHECKED
        # A deleted memory's own path comes from another version, which may not have been checked.
        if Version.memory.is_cached(row) and row.memory.deleted_at:
            row.memory.path = row.path
    return Checked(kept, check.error)


def check_memories(memories: Iterable[Memory], api: Reader | None = None) -> Checked[Memory]:
    """A deleted memory comes back with the last path that is not redacted. Live ones cost nothing."""
    rows = list(memories)
    deleted = [row.id for row in rows if row.deleted_at]
    if not deleted:
        return Checked(rows, None)
    check = Check(api)
    first_holders = _path_holders(deleted)
    check.ask_about(holder.id for holder in first_holders.values())

    # Where that version has gone, the memory falls back on older ones, which may have been redacted with it.
    fell_back = [key for key, holder in _path_holders(deleted).items() if holder != first_holders.get(key)]
    check.ask_about(Version.objects.filter(memory_id__in=fell_back).values_list("id", flat=True))

    holders = _path_holders(deleted)
    for row in rows:
        if row.deleted_at:
            row.path = check.path_of(holders.get(row.id))
    remaining = Memory.objects.in_bulk([row.id for row in rows])
    return Checked([row for row in rows if row.id in remaining], check.error)


def _path_holders(memory_ids: list[str]) -> dict[str, Version]:
    """The version from which each deleted memory has its path."""
    with_path = Version.objects.filter(memory_id__in=memory_ids, path__isnull=False)
    holders = {version.memory_id: version for version in with_path.filter(operation="deleted")}
    for memory_id in set(memory_ids) - set(holders):
        if newest := with_path.filter(memory_id=memory_id).order_by("-created_at").first():
            holders[memory_id] = newest
    return holders


def readable(version_ids: Iterable[str]) -> set[str]:
    """Those of the versions that the mirror still has, unredacted."""
    found: set[str] = set()
    for batch in batches(version_ids):
        found.update(Version.objects.filter(id__in=batch, path__isnull=False).values_list("id", flat=True))
    return found


class _Old(NamedTuple):
    id: str
    store_id: str
    memory_id: str
    operation: str
    created_at: datetime


class Check:
    """Asks the API about old versions, so that the mirror drops those that are redacted or have expired."""

    def __init__(self, api: Reader | None = None) -> None:
        self._api = api or budget.get_client()
        self.unanswered: set[str] = set()
        # By store id. A store that has failed is not asked again.
        self.errors: dict[str, ApiError] = {}

    @property
    def error(self) -> ApiError | None:
        return next(iter(self.errors.values()), None)

    def ask_about(self, version_ids: Iterable[str]) -> None:
        # Only the trash has an expired version, so nobody else can redact it.
        redactable = Version.objects.filter(path__isnull=False, expired=False).exclude(Version.CURRENT)
        due = [
            _Old(*row)
            for batch in batches(version_ids)
            for row in redactable.filter(id__in=batch).values_list(*_Old._fields)
        ]
        self.unanswered.update(version.id for version in due)
        parallel(self._ask, _runs(due))

    def path_of(self, version: Version | None) -> str | None:
        if version is None:
            return None
        return UNCHECKED if version.id in self.unanswered else version.path

    def _ask(self, run: list[_Old]) -> None:
        store_id = run[0].store_id
        if store_id in self.errors:
            return
        try:
            if len(run) > 1:
                self._list(run)
            parallel(self._ask_by_id, [version.id for version in run if version.id in self.unanswered])
        except ApiError as error:
            self.errors[store_id] = error

    def _list(self, run: list[_Old]) -> None:
        store_id = run[0].store_id
        pages = self._api.versions(
            store_id, full=False, since=run[-1].created_at, until=run[0].created_at, **_shared(run)
        )
        for page in pages:
            # Others are left to the sync, which reads new versions with their texts.
            wanted = [record for record in page.items if record.id in self.unanswered]
            ingest.versions(store_id, [record for record in wanted if record.redacted_at])
            self.unanswered.difference_update(record.id for record in wanted)
            if self.unanswered.isdisjoint(version.id for version in run):
                return

    def _ask_by_id(self, version_id: str) -> None:
        if version := Version.objects.filter(id=version_id).first():
            live.check(self._api, version)
        self.unanswered.discard(version_id)


def _shared(versions: list[_Old]) -> dict[str, str]:
    """The listing's filters that all of these versions pass. They are named like the columns."""
    filters = {}
    for name in ("memory_id", "operation"):
        values = {getattr(version, name) for version in versions}
        if len(values) == 1:
            filters[name] = values.pop()
    return filters


def _runs(versions: list[_Old]) -> Iterator[list[_Old]]:
    """Groups of versions, newest first, that one page of a store's listing should hold."""
    by_store = defaultdict(list)
    for version in sorted(versions, key=lambda version: version.created_at, reverse=True):
        by_store[version.store_id].append(version)
    for left in by_store.values():
        while left:
            run = _on_first_page(left[:PAGE_SIZE])
            yield run
            del left[: len(run)]


def _on_first_page(versions: list[_Old]) -> list[_Old]:
    """Those that a listing which starts at the first of them has on its first page."""
    newest = versions[0]
    if len(versions) == 1:
        return versions
    listing = Version.objects.filter(store_id=newest.store_id, created_at__lte=newest.created_at)
    times = listing.filter(**_shared(versions)).order_by("-created_at").values_list("created_at", flat=True)
    first_on_next_page = times[PAGE_SIZE:].first()
    if first_on_next_page is None:
        return versions
    return [version for version in versions if version.created_at > first_on_next_page] or [newest]
