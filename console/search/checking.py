"""A hit on an old version would confirm its text, so the API is first asked whether it has been redacted."""

from collections.abc import Sequence

from console.api.errors import ApiError
from console.mirror import old_paths
from console.mirror.candidates import Row
from console.models import Version
from console.thread_pool import batches


def current_ids(rows: Sequence[Row]) -> set[str]:
    found: set[str] = set()
    for batch in batches([row.id for row in rows]):
        found.update(Version.objects.filter(Version.CURRENT, id__in=batch).values_list("id", flat=True))
    return found


class LiveCheck:
    """Asks about each version once."""

    def __init__(self) -> None:
        # How many turned out to be redacted or expired. The mirror has dropped those.
        self.gone = 0
        self._check = old_paths.Check()
        self._asked: set[str] = set()
        self._confirmed: set[str] = set()

    @property
    def error(self) -> ApiError | None:
        return self._check.error

    def standing(self, rows: Sequence[Row]) -> list[Row]:
        """The rows that are current, or that the API confirms."""
        due = {row.id for row in rows} - self._asked
        self._asked |= due
        self._check.ask_about(due)
        readable = old_paths.readable(due)
        self.gone += len(due - readable)
        self._confirmed |= readable - self._check.unanswered
        return [row for row in rows if row.id in self._confirmed]
