"""Keeps the list of stores up to date."""

from datetime import timedelta

from django.utils import timezone

from console import budget
from console.api.client import Reader
from console.api.errors import ApiError
from console.api.limits import PAGE_SIZE
from console.mirror import ingest, live, purge
from console.models import Store, Tombstone, Workspace
from console.thread_pool import parallel

ALL_VANISHED = (
    "Every known store has vanished at once. The key may belong to another workspace, "
    "so nothing was removed. An admin can confirm this on the Sync page."
)


def refresh(api: Reader, *, accept_vanished: bool = False) -> str:
    """Lists the stores, and forgets those confirmed deleted. Returns what went wrong, if anything."""
    began = timezone.now()
    try:
        vanished = not _refresh(api, accept_vanished=accept_vanished)
    except ApiError as error:
        Workspace.objects.update(list_error=str(error), list_due_at=timezone.now() + timedelta(seconds=30))
        return str(error)
    # Listing takes at most a quarter of the idle budget, however many stores there are.
    minutes = max(0.5, 4 * (Store.objects.count() / PAGE_SIZE + 1) / budget.per_minute("idle"))
    problem = ALL_VANISHED if vanished else ""
    Workspace.objects.update(
        listed_at=began,
        list_due_at=timezone.now() + timedelta(minutes=minutes),
        list_error=problem,
        all_vanished=vanished,
    )
    return problem


def _refresh(api: Reader, *, accept_vanished: bool) -> bool:
    began = timezone.now()
    known = set(Store.objects.values_list("id", flat=True))
    found = [store for page in api.stores() for store in page.items]
    listed = {store.id for store in found}
    absent = sorted(known - listed)
    still_there = parallel(lambda store_id: live.store(store_id, api), absent)
    gone = {store_id for store_id, store in zip(absent, still_there, strict=True) if store is None}
    buried = set(Tombstone.objects.values_list("store_id", flat=True))
    if known - buried and gone == known and not accept_vanished:
        return False
    for start in range(0, len(found), PAGE_SIZE):
        ingest.stores(found[start : start + PAGE_SIZE], asked_at=began)
    for store_id in gone:
        purge.store(store_id)
    for store_id in listed & buried:
        live.revive(store_id, api)
    return True


def count(api: Reader) -> int:
    """How many stores the API has. Nothing is copied."""
    return sum(len(page.items) for page in api.stores())
