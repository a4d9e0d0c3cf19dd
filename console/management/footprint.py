"""Keeps a process's memory from growing with each thread that has done some work."""

import ctypes
import platform

from django.core.signals import request_finished
from django.db import connections

# The number of this option of `mallopt`, in glibc's malloc.h.
_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Call it before any thread starts."""
    request_finished.connect(_free_page_caches)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise what one thread has freed is of no use to most others.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def _free_page_caches(**_: object) -> None:
    """Each thread has connections of its own, and SQLite would keep 2 MB of pages for every one."""
    for connection in connections.all(initialized_only=True):
        if connection.vendor == "sqlite" and connection.connection:
            connection.connection.execute("PRAGMA shrink_memory")
