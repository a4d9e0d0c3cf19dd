"""Accepting and rolling back, and what each came to."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from console.db.transactions import write_transaction
from console.models import Change, Version
from console.models.fields import new_id
from console.plans import executor
from console.plans.draft import Invalid
from console.plans.results import Result
from console.review import backlog, marks, planners, sorting
from console.review.item import Item


@dataclass(frozen=True)
class Acceptance:
    selected: int
    accepted: int
    # Reviewed by someone else meanwhile, or no longer in the console.
    needless: int
    # Flagged or not checked yet, and so left alone.
    refused: int
    # Still in the inbox, with changes that were not shown.
    stayed: int


def accept_selected(shown: Mapping[str, str], *, by: str) -> Acceptance:
    """Marks each unflagged memory as reviewed up to the state that was shown. `shown` is by memory id."""
    sorting.catch_up(among=list(shown))
    changes = Change.objects.filter(memory_id__in=list(shown))
    with write_transaction():
        refused = set(changes.filter(section=Change.Section.ALONE).values_list("memory_id", flat=True))
        accepted = marks.accept({key: state for key, state in shown.items() if key not in refused}, by=by)
    stayed = set(changes.values_list("memory_id", flat=True)) - refused
    needless = set(shown) - set(accepted) - stayed - refused
    return Acceptance(len(shown), len(accepted), len(needless), len(refused), len(stayed))


@dataclass(frozen=True)
class AcceptedTogether:
    # What `undo` takes.
    id: str
    accepted: int
    # Counted, but written to, flagged or reviewed since.
    left: int


def accept_all(changes: QuerySet[Change], *, up_to: int, counted: int, by: str) -> AcceptedTogether:
    """Accepts those of the changes that a page counted, which was when `up_to` was the highest id."""
    backlog.follow_rules()
    backlog.follow_sessions()
    unchanged = changes.filter(id__lte=up_to).exclude(section=Change.Section.ALONE)
    if unchanged.count() > counted:
        raise Invalid("More changes match now than were counted, so nothing was accepted. Reload the page.")
    acceptance = new_id()
    accepted = marks.accept_changes(unchanged, acceptance=acceptance, by=by)
    return AcceptedTogether(acceptance, accepted, counted - accepted)


def undo(acceptance: str, *, by: str) -> int:
    """Puts what was accepted together back in the inbox, and returns how many that was."""
    reopened = marks.reopen_all(acceptance, by=by)
    sorting.catch_up()
    return reopened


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
