"""What people can do about the sync."""

from django.utils import timezone

from console import audit_log, binding, breaker, budget
from console.api.errors import Down, NoKnownStore
from console.mirror import store_list, sync
from console.models import Workspace


def start_first_sync(*, by: str) -> None:
    sync.start()
    audit_log.record(by, "start_sync")


def look_for_new_stores() -> None:
    Workspace.objects.update(list_due_at=timezone.now())


def forget_vanished_stores(*, by: str) -> None:
    """Removes the copy of every store, if the API still has none of them.

    It does nothing when the API names another workspace, as the stores are then not known to be deleted.
    """
    api = budget.get_client(budget.Priority.TASK)
    if isinstance(store_list.refresh(api), NoKnownStore):
        audit_log.record(by, "forget_stores")
        binding.accept_key()
        store_list.refresh(api, accept_vanished=True)


def last_problem() -> str:
    """Why the API could not be used when it was last tried, if it could not."""
    if breaker.is_down():
        return str(Down())
    return Workspace.get().list_error
