"""Planners that delete or move the chosen memories."""

from functools import cache

from console.api import paths
from console.cleanup.choosing import Chosen, Criteria, choose
from console.mirror import tree
from console.models import Step, Store
from console.plans.actions.base import ARCHIVED, PATH_TAKEN
from console.plans.draft import Draft, Invalid

PRUNE, MOVE = "prune", "move"


def valid_folder(typed: str) -> str:
    """The root is ""."""
    folder = paths.tidy(typed).rstrip("/")
    if problem := paths.problem(f"{folder}/x"):
        raise Invalid(problem)
    return folder


def prune(criteria: Criteria) -> Draft:
    steps = [_step(Step.Action.DELETE, row, keeper_id=row.keeper_id) for row in choose(criteria)]
    return _draft(PRUNE, steps, criteria)


def move(criteria: Criteria, *, to: str, flatten: bool = False) -> Draft:
    """A memory keeps the part of its path below the chosen folder, or with `flatten` only its name."""
    places, steps = Places(), []
    for row in choose(criteria):
        if (path := _moved(row.path, criteria.folder or "", to, flatten)) != row.path:
            steps.append(places.claim(_step(Step.Action.UPDATE, row, path=path), path))
    return _draft(MOVE, steps, criteria)


def _moved(path: str, source: str, to: str, flatten: bool) -> str:
    if flatten:
        return f"{to}/{path.rpartition('/')[2]}"
    # Otherwise moving old memories into /old twice would give /old/old.
    there_already = to.startswith(f"{source}/") and path.startswith(f"{to}/")
    return path if there_already else to + path.removeprefix(source)


class Places:
    """Hands out free paths, and holds back a step that could not write to its own."""

    def __init__(self) -> None:
        self._occupied = cache(tree.Occupied.of)
        self._archived = _archived()

    def claim(self, step: Step, path: str) -> Step:
        if step.store_id in self._archived:
            return hold(step, "archived", ARCHIVED)
        if problem := paths.problem(path):
            return hold(step, "path", problem)
        if (occupied := self._occupied(step.store_id)).in_the_way_of(path):
            return hold(step, PATH_TAKEN, "Another memory is at that path, or in its way.")
        occupied.add(step.memory_id, path)
        return step


def hold(step: Step, code: str, reason: str) -> Step:
    step.state, step.code, step.reason = Step.State.HELD, code, reason
    return step


def _archived() -> set[str]:
    return set(Store.objects.exclude(archived_at=None).values_list("id", flat=True))


def _step(action: Step.Action, row: Chosen, **fields: str) -> Step:
    return Step(action=action, store_id=row.store_id, memory_id=row.memory_id, base_id=row.head_id, **fields)


def _draft(kind: str, steps: list[Step], criteria: Criteria) -> Draft:
    store_ids, archived = {step.store_id for step in steps}, _archived()
    facts = criteria.facts() | {"archived": sum(step.store_id in archived for step in steps)}
    return Draft(kind, steps, store_ids.pop() if len(store_ids) == 1 else "", facts=facts)
