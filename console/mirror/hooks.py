"""The worker's jobs that keep the local copy fresh and free of purged text."""

from collections.abc import Callable
from contextlib import suppress

from django.contrib.sessions.backends.db import SessionStore

from console import breaker, budget, worker
from console.api.errors import ApiError
from console.budget import Priority
from console.db import leases
from console.mirror import activity, purge, schedule, scrub, sessions, store_list, sync
from console.models import Workspace
from console.worker import Phase


def _sync_job(
    due: Callable[[Workspace], object], *, rest: float
) -> Callable[[Callable[[], object]], worker.Work]:
    """A sync job waits for Start and for an outage to end, and runs in one process at a time."""

    def decorate(work: Callable[[], object]) -> worker.Work:
        @worker.job(Phase.SYNC, rest=rest)
        def run_if_due(wait: float) -> bool:
            workspace = Workspace.get()
            if workspace.started_at and not breaker.is_down() and due(workspace):
                with suppress(leases.Busy), leases.hold(f"job:{work.__name__}", wait=wait):
                    work()
                    return True
            return False

        return run_if_due

    return decorate


@worker.job(Phase.SYNC, rest=1)
def watch_outage(wait: float) -> bool:
    """The breaker checks on the API only when someone wants to call it."""
    if breaker.is_down():
        with suppress(ApiError):
            budget.get_client(Priority.TASK).ping()
    return False


@_sync_job(schedule.list_is_due, rest=0.5)
def list_stores() -> None:
    priority = Priority.IDLE if Workspace.get().listed_at else Priority.TASK
    store_list.refresh(budget.get_client(priority))


@_sync_job(schedule.sessions_are_due, rest=1)
def read_recent_sessions() -> None:
    activity.poll_recent()


@_sync_job(schedule.running_are_due, rest=1)
def read_running_sessions() -> None:
    activity.poll_running()


@_sync_job(lambda workspace: not workspace.all_vanished and any(schedule.first_syncs()), rest=0.5)
def first_syncs() -> None:
    sync.stores(schedule.first_syncs(), full=False, priority=Priority.TASK)


@_sync_job(lambda workspace: not workspace.all_vanished and schedule.session_stores(), rest=1)
def read_session_stores() -> None:
    sync.stores(schedule.session_stores(), full=False, priority=Priority.SESSION_STORES)


@_sync_job(lambda workspace: not workspace.all_vanished and schedule.catch_ups(), rest=1)
def catch_ups() -> None:
    sync.stores(schedule.catch_ups(), full=False, priority=Priority.IDLE)


@_sync_job(lambda workspace: not workspace.all_vanished and schedule.reconciles(), rest=10)
def reconciles() -> None:
    sync.stores(schedule.reconciles(), full=True, priority=Priority.IDLE)


@worker.job(Phase.SYNC, rest=60)
def name_authors(wait: float) -> bool:
    if Workspace.get().sessions_cursor and not breaker.is_down():
        with suppress(ApiError, leases.Busy), leases.hold("job:name_authors", wait=wait):
            sessions.name_authors(budget.get_client(Priority.IDLE))
    return False


@worker.job(Phase.TIDY, rest=10)
def empty_trash(wait: float) -> bool:
    purge.empty_trash()
    return False


@worker.job(Phase.TIDY, rest=600)
def drop_old_session_titles(wait: float) -> bool:
    sessions.drop_old_text()
    return False


@worker.job(Phase.SCRUB, rest=30)
def finish_purges(wait: float) -> bool:
    """Its long rest lets one rewrite of the files cover many purges, and spaces out tries that fail."""
    if scrub.owed():
        SessionStore.clear_expired()
        scrub.run()
    return False
