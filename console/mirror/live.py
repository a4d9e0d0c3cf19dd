"""Asks the API about single memories and versions, and updates the mirror with the answer."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from console import budget
from console.api import records
from console.api.client import Reader
from console.api.errors import NotFound
from console.api.limits import PAGE_SIZE
from console.db import files
from console.db.transactions import write_transaction
from console.mirror import ingest, purge
from console.models import Memory, Store, Tombstone, Version, Workspace
from console.thread_pool import parallel


def store(store_id: str, api: Reader | None = None) -> Store | None:
    """The store as the API has it now. A store that the API lacks is left for the store list to purge."""
    asked_at = timezone.now()
    try:
        record = (api or budget.get_client()).store(store_id)
    except NotFound:
        return None
    ingest.stores([record], asked_at=asked_at)
    return Store.objects.filter(id=store_id).first()


def head(store_id: str, memory_id: str, api: Reader | None = None) -> records.Memory | None:
    """The memory as the API has it now, or None if it is deleted."""
    api = api or budget.get_client()
    try:
        record = api.memory(store_id, memory_id)
    except NotFound:
        if Memory.objects.filter(id=memory_id, deleted_at=None).exists():
            # Deletion is final in the mirror, so the 404 must not be for the whole store.
            api.store(store_id)
            ingest.deletion(store_id, memory_id)
        return None
    ingest.heads(store_id, [record])
    return record


def checked(versions: Iterable[Version], api: Reader | None = None) -> dict[str, Version]:
    """The versions as the API has them now, with their texts, by id.

    This is the live check that comes before an old version's text is shown or written. A redacted
    version comes back without text, and an expired one not at all, unless the trash keeps it.
    """
    wanted = {version.id: version for version in versions}
    reader = api or budget.get_client()
    parallel(lambda version: check(reader, version), [v for v in wanted.values() if not v.redacted_at])
    return Version.objects.select_related("text").in_bulk(list(wanted))


def check(api: Reader, version: Version) -> None:
    """Asks for one version, and so learns of its text, its redaction or its expiry."""
    try:
        record = api.version(version.store_id, version.id, full=not version.text_id)
        ingest.versions(version.store_id, [record])
    except NotFound:
        if not version.expired:
            api.store(version.store_id)
            purge.expired([version.id])
            files.checkpoint()


def history(store_id: str, memory_id: str, api: Reader | None = None, *, whole: bool = False) -> set[str]:
    """Brings a memory's versions up to date, and returns the ids that the API listed.

    It stops at the first page with a known version, which is usually one call, unless `whole`.
    """
    api = api or budget.get_client()
    whole = whole or not Store.objects.filter(id=store_id, history_synced=True).exists()
    listed: set[str] = set()
    for page in api.versions(store_id, memory_id=memory_id):
        ids = [version.id for version in page.items]
        reached_known = Version.objects.filter(id__in=ids[-1:], listed=True).exists()
        ingest.versions(store_id, page.items)
        listed.update(ids)
        if reached_known and not whole:
            break
    memory = Memory.objects.filter(id=memory_id, store_id=store_id).first()
    if memory is None or (not memory.deleted_at and (memory.unsure or memory.head_id not in listed)):
        head(store_id, memory_id, api)
    fetch_texts(Version.objects.filter(memory_id=memory_id), api)
    return listed


def for_page(store_id: str, memory_id: str, shown: Sequence[Version] = ()) -> None:
    """Refreshes a memory and checks the versions to be shown, in one round trip.

    The listing's first page covers recent versions, and older ones are asked for alongside it.
    """
    api = budget.get_client()
    newest = Version.objects.filter(memory_id=memory_id).order_by("-created_at").values_list("id", flat=True)
    recent = set()
    if shown:
        recent = set(newest[:PAGE_SIZE])
    older = [version for version in shown if version.id not in recent]
    jobs: list[Callable[[], Iterable[str]]] = [partial(history, store_id, memory_id, api)]
    if older:
        jobs.append(partial(checked, older, api))
    listed = set(parallel(lambda job: job(), jobs)[0])
    if unlisted := [version for version in shown if version.id in recent - listed]:
        checked(unlisted, api)


def settled_history(store_id: str, memory_id: str, api: Reader) -> bool:
    """Waits until the listing includes the memory's last change, and so, in order, all before it."""
    deadline = time.monotonic() + settings.LISTING_WAIT_SECONDS
    pause = 0.1
    while True:
        listed = history(store_id, memory_id, api, whole=True)
        memory = Memory.objects.filter(id=memory_id).first()
        if memory is None or _last_change_is_listed(memory, listed):
            return True
        with write_transaction():
            Workspace.objects.update(listed_late_at=timezone.now())
        if time.monotonic() + pause > deadline:
            return False
        time.sleep(pause)
        pause *= 2


def _last_change_is_listed(memory: Memory, listed: set[str]) -> bool:
    if memory.deleted_at:
        return not awaits_deletion(memory)
    return memory.head_id in listed


def awaits_deletion(memory: Memory) -> bool:
    """Whether the memory was deleted lately and its `deleted` version has not been listed."""
    lately = memory.deleted_at is not None and (timezone.now() - memory.deleted_at).days < 1
    return lately and not memory.versions.filter(operation="deleted").exists()


def unfetched(versions: QuerySet[Version]) -> QuerySet[Version]:
    return versions.filter(sha__isnull=False, text=None)


def fetch_texts(versions: QuerySet[Version], api: Reader) -> None:
    parallel(lambda version: check(api, version), unfetched(versions))


def revive(store_id: str, api: Reader) -> None:
    """Takes back a store that was thought deleted, once the API confirms it by id."""
    try:
        api.store(store_id)
    except NotFound:
        return
    with write_transaction():
        Tombstone.objects.filter(store_id=store_id).delete()
    store(store_id, api)
