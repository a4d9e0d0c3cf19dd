"""Keeps the list of stores up to date."""

from datetime import timedelta

from django.utils import timezone

from console import breaker, budget
from console.api.client import Reader, items
from console.api.errors import ApiError, Down, NoKnownStore
from console.api.limits import PAGE_SIZE
from console.mirror import ingest, live, purge
from console.models import Store, Tombstone, Workspace
from console.thread_pool import batches, parallel

_SOONEST_AGAIN = timedelta(seconds=30)
# Listing takes at most this share of the idle budget, however many stores there are.
_SHARE_OF_IDLE = 0.25


def refresh(api: Reader, *, accept_vanished: bool = False) -> ApiError | None:
    """Lists the stores, and forgets those confirmed deleted. Returns what went wrong, if anything."""
    began = timezone.now()
    try:
        _refresh(api, accept_vanished=accept_vanished)
    except ApiError as failure:
        error = breaker.cause_of(failure)
        if isinstance(error, Down):
            return error
        Workspace.objects.update(
            list_error=str(error),
            list_failed_at=timezone.now(),
            list_due_at=timezone.now() + _SOONEST_AGAIN,
            all_vanished=isinstance(error, NoKnownStore),
        )
        return error
    Workspace.objects.update(
        listed_at=began,
        list_error="",
        list_failed_at=None,
        list_due_at=timezone.now() + _interval(),
        all_vanished=False,
    )
    return None


def count(api: Reader) -> int:
    """How many stores the API has. Nothing is copied."""
    return sum(len(page.items) for page in api.stores())


def _interval() -> timedelta:
    calls = Store.objects.count() / PAGE_SIZE + 1
    return max(_SOONEST_AGAIN, timedelta(minutes=calls / (_SHARE_OF_IDLE * budget.per_minute("idle"))))


def _refresh(api: Reader, *, accept_vanished: bool) -> None:
    began = timezone.now()
    known = set(Store.objects.values_list("id", flat=True))
    found = list(items(api.stores()))
    listed = {store.id for store in found}
    gone = _confirm_gone(sorted(known - listed), api)
    buried = set(Tombstone.objects.values_list("store_id", flat=True))
    if known - buried and gone == known and not accept_vanished:
        raise NoKnownStore
    for batch in batches(found, PAGE_SIZE):
        ingest.stores(batch, asked_at=began)
    for store_id in gone:
        purge.store(store_id)
    for store_id in listed & buried:
        live.revive(store_id, api)


def _confirm_gone(store_ids: list[str], api: Reader) -> set[str]:
    answers = parallel(lambda store_id: live.store(store_id, api), store_ids)
    return {store_id for store_id, store in zip(store_ids, answers, strict=True) if store is None}
