"""The process's one pool of threads, for work that mostly waits on the API.

Nothing ever waits for a thread. When none is free, the caller does the work itself, so work can nest to any
depth without a deadlock. Two limits decide whether one is free:

- Each `Lane` has `LANE_THREADS` of its own, so that background work cannot take those of pages.
- One page, command or job, with all that nests in it, keeps at most `THREADS` busy.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import Self, TypeVar

from console import threads

T = TypeVar("T")
R = TypeVar("R")

THREADS = 16
LANE_THREADS = 3 * THREADS


class Lane(Enum):
    # Pages and commands, which someone is waiting for.
    FOREGROUND = auto()
    # Approved plans and erasures.
    CHANGES = auto()
    # The sync and every other job.
    UPKEEP = auto()


class Stopped(BaseException):
    """The command was interrupted. Like `KeyboardInterrupt`, it is no failure of the work that it ends."""


_lock = threading.Lock()
_taken = dict.fromkeys(Lane, 0)


class _Share:
    """The threads that one page, command or job is using. Use it under the lock."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        # Its first thread counts too.
        self.busy = 1
        self.interrupted = False
        self.changed = threading.Condition(_lock)

    @property
    def has_room(self) -> bool:
        return self.busy < THREADS and _taken[self.lane] < LANE_THREADS

    def take(self) -> bool:
        if not self.has_room:
            return False
        self.busy += 1
        _taken[self.lane] += 1
        return True

    def give_back(self) -> None:
        self.busy -= 1
        _taken[self.lane] -= 1
        self.changed.notify_all()


class _Current(threading.local):
    lane = Lane.FOREGROUND
    share: _Share | None = None


_current = _Current()


@contextmanager
def in_lane(lane: Lane) -> Iterator[None]:
    before = _current.lane
    _current.lane = lane
    try:
        yield
    finally:
        _current.lane = before


def raise_if_stopped() -> None:
    """For a long task to call between its steps, so that Ctrl-C need not wait for its end."""
    if _current.share and _current.share.interrupted:
        raise Stopped


class TaskGroup:
    """Tasks that may start more tasks. Leaving the block waits for all, and raises the first failure."""

    def __init__(self, *, apart: bool = False) -> None:
        """A group that is `apart` does not count towards the `THREADS` of the work around it."""
        self._outer = _current.share
        if self._outer and not apart:
            self._share = self._outer
        else:
            self._share = _Share(_current.lane)
        self._running = 0
        self._failures: list[BaseException] = []

    def __enter__(self) -> Self:
        _current.share = self._share
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _current.share = self._outer
        if isinstance(error, KeyboardInterrupt):
            self._share.interrupted = True
        try:
            self.wait()
        except KeyboardInterrupt:
            self._share.interrupted = True
            self.wait()
            raise
        if error is None:
            self.raise_failure()

    def wait(self) -> None:
        with self._waiting():
            self._share.changed.wait_for(lambda: not self._running)

    def raise_failure(self) -> None:
        if self._failures:
            raise self._failures[0]

    @property
    def failed(self) -> bool:
        return bool(self._failures)

    def reserve(self) -> bool:
        """Takes a free thread, if there is one. `start` must follow."""
        with _lock:
            return self._share.take()

    def start(self, task: Callable[[], object]) -> None:
        """Runs the task on the thread that was reserved."""
        with _lock:
            self._running += 1
        try:
            threads.run(partial(self._work, task))
        except RuntimeError:
            # The system refused another thread.
            self._work(task)

    def run(self, task: Callable[[], object]) -> None:
        """Starts the task on a free thread, or else does it here."""
        if self.reserve():
            self.start(task)
        else:
            task()

    def run_in_turn(self, task: Callable[[], object]) -> None:
        """Like `run`, but first waits for this group's tasks to free a thread. Skipped after a failure."""
        share = self._share
        with self._waiting():
            share.changed.wait_for(lambda: share.has_room or not self._running or self.failed)
            if self.failed:
                return
            reserved = share.take()
        if reserved:
            self.start(task)
        else:
            task()

    def _work(self, task: Callable[[], object]) -> None:
        before = _current.share
        _current.share = self._share
        try:
            with in_lane(self._share.lane):
                task()
        except BaseException as failure:
            self._failures.append(failure)
        finally:
            _current.share = before
            with _lock:
                self._running -= 1
                self._share.give_back()

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Holds the lock. A thread that only waits does not count as busy."""
        with _lock:
            self._share.busy -= 1
            self._share.changed.notify_all()
            try:
                yield
            finally:
                self._share.busy += 1


def for_each(job: Callable[[T], object], items: Iterable[T]) -> None:
    """Runs the job on several items at once. Items are drawn only as threads come free."""
    with TaskGroup() as tasks:
        for item in items:
            tasks.run_in_turn(partial(job, item))
            if tasks.failed:
                break


def parallel(job: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The job's results, in order. A single item runs in the calling thread."""
    todo = list(items)
    if len(todo) < 2:
        return [job(item) for item in todo]
    results: dict[int, R] = {}

    def keep_result(index: int) -> None:
        results[index] = job(todo[index])

    for_each(keep_result, range(len(todo)))
    return [results[index] for index in range(len(todo))]


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """Draws each item while the caller is still using the one before."""
    drawn = list(islice(items, 1))
    while drawn:
        item = drawn.pop()
        tasks = TaskGroup(apart=True)
        if tasks.reserve():
            tasks.start(lambda: drawn.extend(islice(items, 1)))
            try:
                yield item
            finally:
                tasks.wait()
            tasks.raise_failure()
        else:
            yield item
            drawn.extend(islice(items, 1))


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
