"""Accepting and rolling back, and what each came to."""

from collections.abc import Mapping
from dataclasses import dataclass

from console.models import Version
from console.plans import executor
from console.plans.results import Result
from console.review import inbox, marks, planners
from console.review.inbox import Item


@dataclass(frozen=True)
class Acceptance:
    selected: int
    accepted: int
    # Reviewed by someone else meanwhile, or no longer in the console.
    needless: int
    # Still in the inbox, with changes that were not shown.
    stayed: int


def accept(shown: Mapping[str, str], *, by: str) -> Acceptance:
    """Marks each memory as reviewed up to the state that was shown. `shown` is by memory id."""
    accepted = marks.accept(shown, by=by)
    stayed = set(inbox.pending().filter(id__in=list(shown)).values_list("id", flat=True))
    needless = set(shown) - set(accepted) - stayed
    return Acceptance(len(shown), len(accepted), len(needless), len(stayed))


def roll_back(item: Item, *, shown: str, against: str, by: str) -> Result:
    """Takes the memory back to its last review. Raises `Invalid` if that is not what was shown."""
    result = executor.apply(planners.roll_back(item, shown=shown, against=against), by=by)
    if result.complete:
        _accept_own_write(item, result, by=by)
    return result


def _accept_own_write(item: Item, result: Result, *, by: str) -> None:
    """Unless a rename slipped in, the memory is as it was reviewed, and needs no second look."""
    step = result.first
    states = {}
    if step.result_id != item.memory.id:
        states[item.memory.id] = marks.DELETION
    if item.base and Version.objects.filter(id=step.result_version_id, path=item.base.path).exists():
        states[step.result_id] = step.result_version_id
    marks.accept(states, by=by)
