"""A hit on an old version would confirm its text, so the API is first asked whether it has been redacted."""

from collections.abc import Sequence

from console.api.errors import ApiError
from console.mirror import old_paths
from console.mirror.candidates import Row
from console.models import Version
from console.thread_pool import batches

_CHECKED_AT_ONCE = 900


def current_ids(rows: Sequence[Row]) -> set[str]:
    found: set[str] = set()
    for batch in batches([row.id for row in rows]):
        found.update(Version.objects.filter(Version.CURRENT, id__in=batch).values_list("id", flat=True))
    return found


class LiveCheck:
    """Asks about each version once."""

    def __init__(self) -> None:
        self.error: ApiError | None = None
        # How many turned out to be redacted or expired. The mirror has dropped those.
        self.gone = 0
        self._asked: set[str] = set()
        self._confirmed: set[str] = set()

    def standing(self, rows: Sequence[Row]) -> list[Row]:
        """The rows that are current, or that the API confirms."""
        self._confirmed |= current_ids(rows)
        due = [row for row in rows if row.id not in self._confirmed and row.id not in self._asked]
        # One call covers neighbouring versions of a store.
        due.sort(key=lambda row: (row.store_id, row.position))
        for batch in batches([row.id for row in due], _CHECKED_AT_ONCE):
            self._ask(batch)
        return [row for row in rows if row.id in self._confirmed]

    def _ask(self, version_ids: list[str]) -> None:
        checked = old_paths.check_versions(Version.objects.filter(id__in=version_ids))
        with_path = [version for version in checked.items if version.path]
        self._asked.update(version_ids)
        self._confirmed.update(version.id for version in with_path if version.path != old_paths.UNCHECKED)
        self.gone += len(version_ids) - len(with_path)
        self.error = checked.error or self.error
