"""Log lines without memory text."""

import logging
import re
import traceback
from typing import Any

from console.db import trouble


class QuietFormatter(logging.Formatter):
    """Prints where an exception happened and its type, but not its message, which can quote text."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        # A server error names its URL, and a one-time link's is a secret.
        return re.sub(r"(/accounts/join/)[\w-]+", r"\1…", super().format(record))

    def formatException(self, ei: Any) -> str:
        kind, error, trace = ei
        # Where the disk ran out says nothing, and every job would repeat it.
        cause = trouble.explain(error)
        if cause:
            return cause
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__qualname__", "")
