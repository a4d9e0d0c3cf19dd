"""A dream copies its input when it starts, so it can bring erased text into a new store hours later."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from console import budget
from console.api import records
from console.api.client import items
from console.api.errors import ApiError, Forbidden, NotFound, Passing
from console.budget import Priority
from console.erasure import states, subjects, waiting
from console.mirror import occurrences, sync
from console.models import Erasure, Match

RUNNING = "A dream that began before the erasure is still at work on an affected store."
_CLOCK_MARGIN = timedelta(minutes=1)


@dataclass
class Cleared:
    """The cases that need not wait, the stores that their dreams wrote, and their problems by case id."""

    cases: list[Erasure]
    outputs: set[str] = field(default_factory=set)
    problems: dict[str, str] = field(default_factory=dict)


def hold_back(cases: Sequence[Erasure]) -> Cleared:
    """Makes a case wait while a dream from before its changes is at work on one of its stores."""
    for case in cases:
        case.facts.setdefault("erased_at", timezone.now().isoformat())
    states.save_facts(cases)
    try:
        dreams = list(items(budget.get_client(Priority.TASK).dreams(include_archived=True)))
    except (Forbidden, NotFound):
        return Cleared(list(cases))
    except ApiError as error:
        going_on = list(cases)
        if isinstance(error, Passing):
            going_on = waiting.held_by_outage(cases, str(error))
        problem = f"The dreams could not be read, and one may be copying the text. {error}"
        return Cleared(going_on, problems={case.id: problem for case in going_on})
    cleared = Cleared([])
    for case in cases:
        _sort(case, _on_affected_stores(case, dreams), cleared)
    states.save_facts(cases)
    return cleared


def _on_affected_stores(case: Erasure, dreams: list[records.Dream]) -> list[records.Dream]:
    affected = set(case.matches.exclude(choice=Match.Choice.OTHER).values_list("store_id", flat=True)) - {""}
    latest_start = datetime.fromisoformat(case.facts["erased_at"]) + _CLOCK_MARGIN
    return [
        dream
        for dream in dreams
        if affected & {dream.input_store_id, dream.output_store_id} and dream.created_at <= latest_start
    ]


def _sort(case: Erasure, dreams: list[records.Dream], cleared: Cleared) -> None:
    running = [dream.id for dream in dreams if not dream.ended]
    if running:
        case.facts["dreams"] = sorted({*case.facts.get("dreams", ()), *running})
        if not case.stopped:
            waiting.pause(case, RUNNING)
            return
        cleared.problems[case.id] = f"{RUNNING} Its output has not been read."
    cleared.cases.append(case)
    cleared.outputs.update(dream.output_store_id for dream in dreams if dream.output_store_id)
    if case.scope and (problem := _outside_the_scope(case, dreams)):
        cleared.problems.setdefault(case.id, problem)


def _outside_the_scope(case: Erasure, dreams: list[records.Dream]) -> str:
    """Reads what the awaited dreams wrote. A case changes no store outside its scope, so it can only tell."""
    awaited = [dream for dream in dreams if dream.id in case.facts.get("dreams", ())]
    outputs = sorted({dream.output_store_id for dream in awaited if dream.output_store_id} - set(case.scope))
    if not outputs:
        return ""
    unread = [key for key, reason in sync.run(outputs, heads=True).failed.items() if reason != sync.GONE]
    found = occurrences.find(subjects.of(case).matcher(), outputs)
    holding = {row.store_id for rows in found.versions.values() for row in rows}
    store_ids = sorted({*unread, *holding, *(store.id for store in found.stores)})
    if not store_ids:
        return ""
    return (
        f"A dream may have copied the text to {', '.join(store_ids)}, outside the scope. Erase it there too."
    )
