"""Running until told to stop."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """Makes SIGTERM raise `KeyboardInterrupt`, so that `finally` blocks run."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ends the process on Ctrl-C or SIGTERM, without waiting for background work, which resumes."""
    with suppress(KeyboardInterrupt), sigterm_as_ctrl_c():
        yield
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
