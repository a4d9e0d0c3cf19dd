"""Runs what is due. Each lane has a thread, so a long job of one kind holds up no other."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections, connections
from django.utils import timezone

from console import budget
from console.api.errors import ApiError
from console.budget import Priority
from console.db import leases
from console.mirror import purge, reviews, scanning, schedule, scrub, sessions, store_list, sync
from console.models import Erasure, Plan, SavedSearch, Store, Workspace
from console.plans import executor
from console.plans.erasure import cases, progress

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A lane does one round of its work, and says whether there was any. It may wait that long for a lease.
Lane = Callable[[float], bool]

_SESSIONS_EVERY = timedelta(seconds=60)
_PAUSE_AFTER_FAULT = 5


def _first_free(due: Iterable[T], work: Callable[[T], object]) -> bool:
    """Works on the first that nobody else has. One that keeps failing does not hold up the rest."""
    failure = None
    for item in due:
        try:
            work(item)
            return True
        except leases.Busy:
            continue
        except Exception as error:
            failure = error
    if failure:
        raise failure
    return False


def run_plans(wait: float) -> bool:
    due = Plan.objects.filter(state=Plan.State.APPROVED, erasures=None).order_by("created_at")
    return _first_free(due, lambda plan: executor.run(plan, wait=wait))


def run_erasures(wait: float) -> bool:
    due = Erasure.objects.filter(state__in=progress.DUE).order_by("updated_at")
    return _first_free(due, lambda erasure: progress.advance(erasure, wait=wait))


def _syncing(due: Callable[[Workspace], object]) -> Callable[[Callable[[], object]], Lane]:
    """A sync lane waits for Start, and runs in one process at a time, as they share one budget."""

    def decorate(work: Callable[[], object]) -> Lane:
        def lane(wait: float) -> bool:
            workspace = Workspace.get()
            if workspace.started_at and due(workspace):
                with suppress(leases.Busy), leases.hold(f"lane:{work.__name__}", wait=wait):
                    work()
                    return True
            return False

        return lane

    return decorate


@_syncing(lambda workspace: workspace.list_due_at <= timezone.now())
def list_stores() -> None:
    store_list.refresh(budget.get_client(Priority.IDLE if Workspace.get().listed_at else Priority.TASK))


@_syncing(lambda workspace: not workspace.all_vanished and any(schedule.first_syncs()))
def first_syncs() -> None:
    sync.stores(schedule.first_syncs(), full=False, priority=Priority.TASK)


@_syncing(lambda workspace: not workspace.all_vanished and schedule.catch_ups())
def catch_ups() -> None:
    sync.stores(schedule.catch_ups(), full=False, priority=Priority.IDLE)


@_syncing(lambda workspace: not workspace.all_vanished and schedule.reconciles())
def reconciles() -> None:
    sync.stores(schedule.reconciles(), full=True, priority=Priority.IDLE)


@_syncing(lambda workspace: workspace.sessions_due_at <= timezone.now())
def read_sessions() -> None:
    # Sessions only put names to authors, so a key that may not read them stops nothing.
    with suppress(ApiError):
        sessions.catch_up(budget.get_client(Priority.IDLE))
    Workspace.objects.update(sessions_due_at=timezone.now() + _SESSIONS_EVERY)


def scan(wait: float) -> bool:
    """In the background it goes a batch at a time, between rests. Asked to wait, it finishes."""
    reviews.look_back()
    if wait:
        scanning.finish()
    elif scanning.gentle_batch():
        return True
    scanning.drop_spent_flags()
    return False


def tidy(wait: float) -> bool:
    """Drops what has run out."""
    stale = SavedSearch.objects.filter(created_at__lt=timezone.now() - SavedSearch.LIFETIME)
    if stale.exists():
        stale.delete()
    purge.empty_trash()
    executor.expire_drafts()
    cases.expire()
    return False


def finish_purges(wait: float) -> bool:
    """Its long rest lets one rewrite of the files cover many purges, and spaces out tries that fail."""
    if scrub.owed():
        SessionStore.clear_expired()
        scrub.run()
    return False


# Each lane, and the seconds that it rests when it found nothing to do.
LANES: list[tuple[Lane, float]] = [
    (run_plans, 0.3),
    (run_plans, 1),
    (run_erasures, 0.3),
    (run_erasures, 1),
    (list_stores, 0.5),
    (first_syncs, 0.5),
    (catch_ups, 1),
    (reconciles, 10),
    (read_sessions, 1),
    (scan, 1),
    (tidy, 10),
    (finish_purges, 30),
]


def once() -> None:
    """Finishes what is due. It waits out the leases that a killed process left behind."""
    for lane, _ in LANES:
        # A large workspace falls due again while it is being read, so the rounds are bounded.
        for _ in range(Store.objects.count() + Plan.objects.filter(state=Plan.State.APPROVED).count() + 10):
            if not lane(settings.LEASE_SECONDS + 1):
                break


def start(stop: threading.Event) -> list[threading.Thread]:
    """The threads are daemons: all their work resumes after an exit at any point."""
    threads = [threading.Thread(target=_loop, args=(*lane, stop), daemon=True) for lane in LANES]
    for thread in threads:
        thread.start()
    return threads


def _loop(lane: Lane, rest: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            close_old_connections()
            if not lane(0):
                stop.wait(rest)
        except Exception:
            if not stop.is_set():
                logger.exception("Background work failed and will be tried again")
            stop.wait(_PAUSE_AFTER_FAULT)
    connections.close_all()
