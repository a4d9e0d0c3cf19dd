"""Runs the background jobs that the core and the features register."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import TypeVar

from django.conf import settings
from django.db import close_old_connections, connections

from console.db import leases
from console.models import Plan, Store

logger = logging.getLogger(__name__)
T = TypeVar("T")

# Does one round of a job, and says whether there was any work. It may wait so many seconds for a lease.
Work = Callable[[float], bool]

_PAUSE_AFTER_FAULT = 5


class Phase(IntEnum):
    """The order in which `worker --once` runs the jobs."""

    CHANGE = auto()
    SYNC = auto()
    ANALYSE = auto()
    TIDY = auto()
    SCRUB = auto()


@dataclass(frozen=True)
class Job:
    work: Work
    phase: Phase
    rest: float


_jobs: list[Job] = []


def job(phase: Phase, *, rest: float, at_once: int = 1) -> Callable[[Work], Work]:
    """Registers a job. It rests for `rest` seconds after a round that found nothing to do."""

    def register(work: Work) -> Work:
        _jobs.extend([Job(work, phase, rest)] * at_once)
        return work

    return register


def first_free(due: Iterable[T], work: Callable[[T], object]) -> bool:
    """Works on the first item that nobody else has. One that keeps failing does not hold up the rest."""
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


def once(*phases: Phase) -> None:
    """Finishes what is due, in these phases or all. It waits out the leases that a killed process left."""
    for due in sorted(_jobs, key=lambda due: due.phase):
        if phases and due.phase not in phases:
            continue
        # A large workspace falls due again while it is being read, so the rounds are bounded.
        rounds = Store.objects.count() + Plan.objects.filter(state=Plan.State.APPROVED).count() + 10
        for _ in range(rounds):
            if not due.work(settings.LEASE_SECONDS + 1):
                break


def start(stop: threading.Event) -> list[threading.Thread]:
    """The threads are daemons: all their work resumes after an exit at any point."""
    threads = [threading.Thread(target=_loop, args=(due, stop), daemon=True) for due in _jobs]
    for thread in threads:
        thread.start()
    return threads


def _loop(due: Job, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            close_old_connections()
            if not due.work(0):
                stop.wait(due.rest)
        except Exception:
            if not stop.is_set():
                logger.exception("Background work failed and will be tried again")
            stop.wait(_PAUSE_AFTER_FAULT)
    connections.close_all()
