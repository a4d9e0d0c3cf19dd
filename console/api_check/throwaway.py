"""Creating, recognising and deleting the store that a check works in.

The check's row is saved before the store is asked for, and the store carries the row's random id. So the
store can be found whatever became of the reply or the process, and no other store can be taken for it.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from console import audit_log
from console.api import records
from console.api.client import items
from console.api.errors import ApiError, NotFound, Unavailable
from console.api.writer import Writer
from console.models import ApiCheck

NAME = "Memory Console API check"
_DESCRIPTION = "Made-up memories for a check of the API. The console deletes this store within minutes."
_MARK = "memory_console_check"
_DELETE_ATTEMPTS = 3
# A request that got no reply may still be carried out, so for this long an absent store proves nothing.
_MAY_APPEAR_FOR = timedelta(minutes=10)


def create(check: ApiCheck, api: Writer) -> records.Store:
    api.ping()
    check.workspace_id = api.transport.workspace_id
    check.store_sent_at = timezone.now()
    check.save()
    try:
        store = api.create_store(name=NAME, description=_DESCRIPTION, metadata={_MARK: check.id})
    except ApiError as error:
        if not isinstance(error, Unavailable):
            _settle(check)
        raise
    _adopt(check, store.id, api.transport.request_id)
    return store


def delete(check: ApiCheck, api: Writer) -> None:
    """Afterwards `check.store_may_remain` says whether to try again."""
    if not check.store_id:
        _look_for(check, api)
    if not check.store_id:
        return
    for _ in range(_DELETE_ATTEMPTS):
        with suppress(NotFound, Unavailable):
            api.delete_store(check.store_id)
        request_id = api.transport.request_id
        if _is_gone(check, api):
            audit_log.record(
                check.by, "delete_store", store_id=check.store_id, target=check.id, request_id=request_id
            )
            _settle(check)
            return


def among(stores: Sequence[records.Store]) -> set[str]:
    """The ids of those that a check of this console made."""
    marked = [store for store in stores if _MARK in store.metadata]
    checks = ApiCheck.objects.in_bulk([store.metadata[_MARK].replace("\0", "") for store in marked])
    return {store.id for store in marked for check in checks.values() if _made_by(store, check)}


def _made_by(store: records.Store, check: ApiCheck) -> bool:
    if check.store_id:
        return store.id == check.store_id
    return check.store_may_remain and store.name == NAME and store.metadata.get(_MARK) == check.id


def _look_for(check: ApiCheck, api: Writer) -> None:
    assert check.store_sent_at
    # With no time filter, as that is one of the things in doubt.
    for store in items(api.stores()):
        if _made_by(store, check):
            _adopt(check, store.id, "")
            return
    if timezone.now() - check.store_sent_at > _MAY_APPEAR_FOR and _same_workspace(check, api):
        _settle(check)


def _is_gone(check: ApiCheck, api: Writer) -> bool:
    try:
        api.store(check.store_id)
    except NotFound:
        return _same_workspace(check, api)
    return False


def _same_workspace(check: ApiCheck, api: Writer) -> bool:
    """Before Start the key can be swapped for another workspace's, which lacks the store too."""
    answered = api.transport.workspace_id
    return not (check.workspace_id and answered) or answered == check.workspace_id


def _adopt(check: ApiCheck, store_id: str, request_id: str) -> None:
    check.store_id = store_id
    check.save(update_fields=["store_id"])
    audit_log.record(check.by, "create_store", store_id=store_id, target=check.id, request_id=request_id)


def _settle(check: ApiCheck) -> None:
    check.store_sent_at = None
    check.save(update_fields=["store_sent_at"])
