"""A bounded set of threads for work that mostly waits on the API."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Self, TypeVar

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")
R = TypeVar("R")

THREADS = 16


class Crew:
    """At most `size` jobs work at once. A job that waits for others lends them its place."""

    def __init__(self, size: int = THREADS) -> None:
        self._places = threading.Semaphore(size)
        self._connections: list[BaseDatabaseWrapper] = []
        self._pool = ThreadPoolExecutor(size * 4, initializer=self._adopt_connections)
        self.stopping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping = True
        self._pool.shutdown()
        for connection in self._connections:
            connection.close()

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Runs the job on each item. Call it from outside the crew."""
        results, started = [], deque[Future[R]]()
        for item in items:
            self._places.acquire()
            started.append(self._pool.submit(self._work, job, item))
            while started and started[0].done():
                results.append(started.popleft().result())
        return results + [future.result() for future in started]

    def reserve(self) -> bool:
        """Takes a free place, if there is one, for a job that `start` is then given."""
        return self._places.acquire(blocking=False)

    def start(self, job: Callable[[T], R], item: T) -> Future[R]:
        return self._pool.submit(self._work, job, item)

    def join(self, futures: list[Future[None]]) -> None:
        """Waits, from inside a job, for futures that may add to the list. Raises the first failure."""
        if not futures:
            return
        self._places.release()
        failures = [future.exception() for future in futures]
        self._places.acquire()
        if failure := next(filter(None, failures), None):
            raise failure

    def _work(self, job: Callable[[T], R], item: T) -> R:
        try:
            return job(item)
        finally:
            self._places.release()

    def _adopt_connections(self) -> None:
        for connection in connections.all():
            connection.inc_thread_sharing()
            self._connections.append(connection)


def parallel(job: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The job's results, in order. A single item runs in the calling thread."""
    todo = list(items)
    if len(todo) < 2:
        return [job(item) for item in todo]
    with Crew() as crew:
        return crew.map(job, todo)


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
