"""What every part of the workspace shares: the database, the quirks and the clock."""

import time
from datetime import datetime

from console.sandbox.database import Database, Row
from console.sandbox.errors import Refusal
from console.sandbox.paging import Position
from console.sandbox.quirks import Quirks
from console.sandbox.values import SECOND, micros


class Base:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.quirks = Quirks()
        self._last_time = 0

    def now(self) -> int:
        return time.time_ns() // 1000 + int(self.quirks.clock_offset * SECOND)

    def _time(self, at: datetime | None) -> int:
        """The time to record for a write: `at` if it is given, or else now."""
        if at:
            return micros(at)
        now = self.now()
        # Writes keep their order on a clock too coarse to tell them apart, yet follow a clock set back.
        if 0 <= self._last_time - now < SECOND // 10:
            self._last_time += 1
        else:
            self._last_time = now
        return self._last_time

    def _refusal(self, message: str) -> Refusal:
        return Refusal(self.quirks.refusal_status, message)


def position(row: Row) -> Position:
    return row["created_at"], row["id"]
