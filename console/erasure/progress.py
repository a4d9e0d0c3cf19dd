"""Tells the pages of some cases, and a command, how far their shared work has come."""

import time
from collections.abc import Callable, Sequence

from console.db.transactions import write_transaction
from console.models import Erasure

# Is given a label, and how many of how many are done.
Report = Callable[[str, int, int], None]

_SAVE_EVERY_SECONDS = 0.5


class Progress:
    def __init__(self, cases: Sequence[Erasure], report: Report | None) -> None:
        self._ids = [case.id for case in cases]
        self._report = report
        self._saved_at = 0.0

    def start(self, label: str) -> Callable[[int, int], None]:
        """Shows the label, and returns the function to call as the work goes on."""

        def note(done: int, total: int) -> None:
            if self._report:
                self._report(label, done, total)
            if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
                self._saved_at = time.monotonic()
                with write_transaction():
                    Erasure.objects.filter(id__in=self._ids).update(progress=[label, done, total])

        self._saved_at = 0
        note(0, 0)
        return note
