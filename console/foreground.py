"""Has background work that computes give way to pages.

Python runs one thread at a time. Beside a thread that computes, a page waits for its turn again after each
query and each row, and takes many times as long.
"""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

_LONGEST_WAIT = 0.1
# Waiting earns a turn of this share of its length, so that the work goes on however many pages there are.
_TURN = 0.2
_SWITCH_SECONDS = 0.001

_page_ended = threading.Condition()
_pages = 0


class _Current(threading.local):
    is_behind_pages = False
    turn_ends = 0.0


_current = _Current()


def switch_threads_sooner() -> None:
    """Shortens a page's waits beside the work that does not give way. Python's own interval is 5 ms."""
    sys.setswitchinterval(_SWITCH_SECONDS)


@contextmanager
def page() -> Iterator[None]:
    global _pages
    with _page_ended:
        _pages += 1
    try:
        yield
    finally:
        with _page_ended:
            _pages -= 1
            _page_ended.notify_all()


@contextmanager
def behind_pages() -> Iterator[None]:
    """Only inside this block does `giving_way` wait, as pages and erasures run the same code."""
    _current.is_behind_pages = True
    try:
        yield
    finally:
        _current.is_behind_pages = False


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """The items. Before each, and at their end, it lets the pages under way finish."""
    for item in items:
        _give_way()
        yield item
    _give_way()


def _give_way() -> None:
    began = time.monotonic()
    # A page may be waiting for the transaction.
    if not _current.is_behind_pages or began < _current.turn_ends or connection.in_atomic_block:
        return
    with _page_ended:
        _page_ended.wait_for(lambda: not _pages, timeout=_LONGEST_WAIT)
    now = time.monotonic()
    _current.turn_ends = now + (now - began) * _TURN
