"""What a sync read, and what it could not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from console.api.errors import ApiError, NotFound, Passing

GONE = "The API does not have this store."
_NAMED = 20


@dataclass
class Outcome:
    """`read` and `failed` are by store id. A store that turned out to be deleted is in neither."""

    read: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    list_error: str = ""
    # The failed stores that are worth waiting for. The empty id stands for the list of stores.
    passing: set[str] = field(default_factory=set)

    @property
    def complete(self) -> bool:
        return not self.failed and not self.list_error

    def add_list_error(self, error: ApiError) -> None:
        self.list_error = str(error)
        if isinstance(error, Passing):
            self.passing.add("")

    def add_failures(self, store_ids: Sequence[str], error: ApiError) -> str:
        """Returns the reason that it recorded."""
        reason = GONE if isinstance(error, NotFound) else str(error)
        self.failed.update(dict.fromkeys(store_ids, reason))
        if isinstance(error, Passing):
            self.passing.update(store_ids)
        return reason

    def problems(self) -> list[str]:
        """One line for each cause, however many stores it affects. Each follows "Incomplete: "."""
        by_reason = defaultdict(list)
        for store_id, reason in self.failed.items():
            by_reason[reason].append(store_id)

        lines = []
        if self.list_error:
            what = "the stores could not be listed"
            if unread := by_reason.pop(self.list_error, None):
                what += f", and {_could_not_be_read(unread)}"
            lines.append(f"{what}. {self.list_error}")
        lines += [f"{_could_not_be_read(unread)}. {reason}" for reason, unread in by_reason.items()]
        return lines


def _could_not_be_read(store_ids: list[str]) -> str:
    if len(store_ids) == 1:
        return f"{store_ids[0] or 'a store'} could not be read"
    names = ", ".join(store_ids[:_NAMED])
    if len(store_ids) > _NAMED:
        names += f" and {len(store_ids) - _NAMED:,} more"
    return f"{len(store_ids):,} stores could not be read ({names})"
