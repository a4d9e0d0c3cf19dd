"""Running until told to stop."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ends the process on Ctrl-C or SIGTERM, without waiting for background work, which resumes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
