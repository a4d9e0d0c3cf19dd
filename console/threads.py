"""Threads that are used again, with their database connections. `thread_pool` limits how many there are."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

from django.db import connections

Task = Callable[[], None]

_IDLE_SECONDS = 5
_lock = threading.Lock()
# The inboxes of idle threads. The last is used first, so that those which are not needed end.
_idle: list[SimpleQueue[Task]] = []


def run(task: Task) -> None:
    """Starts the task at once. The threads are daemons: all their work resumes after an exit at any point."""
    with _lock:
        if _idle:
            _idle.pop().put(task)
            return
    inbox: SimpleQueue[Task] = SimpleQueue()
    inbox.put(task)
    threading.Thread(target=_serve, args=[inbox], name="pool", daemon=True).start()


def _serve(inbox: SimpleQueue[Task]) -> None:
    try:
        while _run_next(inbox):
            pass
    finally:
        connections.close_all()


def _run_next(inbox: SimpleQueue[Task]) -> bool:
    """False when the thread has been idle for long enough to end."""
    try:
        task = inbox.get(timeout=_IDLE_SECONDS)
    except Empty:
        with _lock:
            if inbox not in _idle:
                # It was given a task at the last moment.
                return True
            _idle.remove(inbox)
            return False
    task()
    with _lock:
        _idle.append(inbox)
    return True
