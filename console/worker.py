"""Runs the background jobs that the core and the features register."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from django.conf import settings
from django.db import close_old_connections

from console import foreground, thread_pool, threads
from console.db import leases
from console.models import Plan, Store
from console.thread_pool import Lane

logger = logging.getLogger(__name__)
T = TypeVar("T")

# Does one round of a job, and says whether there was any work. It may wait so many seconds for a lease.
Work = Callable[[float], bool]

_PAUSE_AFTER_FAULT = 5.0
_STOP_CHECK_SECONDS = 0.25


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

    @property
    def lane(self) -> Lane:
        if self.phase is Phase.CHANGE:
            return Lane.CHANGES
        return Lane.UPKEEP

    def run_round(self) -> float:
        """Returns how many seconds to rest for."""
        if self.phase is not Phase.ANALYSE:
            return 0 if self.work(0) else self.rest
        # Analysing is all computing. Resting for as long again leaves room for the other jobs.
        began = time.thread_time()
        with foreground.behind_pages():
            found_work = self.work(0)
        return time.thread_time() - began if found_work else self.rest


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
    """Starts the scheduler. Once `stop` is set, its thread ends when the rounds under way have."""
    thread = threading.Thread(target=Scheduler(_jobs).run, args=[stop], name="scheduler", daemon=True)
    thread.start()
    return [thread]


class Scheduler:
    """Gives each job that is due a thread for one round, so that a long round holds up no other job."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = list(jobs)
        # By the job's position. A job that is running is left out.
        self._due_at = dict.fromkeys(range(len(jobs)), 0.0)
        self._ended: SimpleQueue[tuple[int, float]] = SimpleQueue()

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._start_due()
            next_at = min(self._due_at.values(), default=math.inf)
            self._collect(timeout=min(next_at - time.monotonic(), _STOP_CHECK_SECONDS))
        while len(self._due_at) < len(self._jobs):
            self._collect(timeout=_STOP_CHECK_SECONDS)

    def _start_due(self) -> None:
        for position, due_at in list(self._due_at.items()):
            if due_at > time.monotonic():
                continue
            try:
                threads.run(partial(self._round, position))
                del self._due_at[position]
            except RuntimeError:
                logger.exception("The system refused a thread for background work")
                self._due_at[position] = time.monotonic() + _PAUSE_AFTER_FAULT

    def _collect(self, *, timeout: float) -> None:
        with suppress(Empty):
            position, rest = self._ended.get(timeout=max(timeout, 0))
            self._due_at[position] = time.monotonic() + rest

    def _round(self, position: int) -> None:
        due = self._jobs[position]
        rest = _PAUSE_AFTER_FAULT
        try:
            close_old_connections()
            with thread_pool.in_lane(due.lane):
                rest = due.run_round()
        except Exception:
            logger.exception("Background work failed and will be tried again")
        finally:
            self._ended.put((position, rest))
