"""Hands out free paths, and holds back a step that could not write to its own."""

from functools import cache

from console.api import paths
from console.mirror import tree
from console.models import Step, Store
from console.plans.actions.base import ARCHIVED, PATH_TAKEN
from console.plans.steps import hold


class Places:
    def __init__(self) -> None:
        self._occupied = cache(tree.Occupied.of)
        self._archived = archived_store_ids()

    def claim(self, step: Step, path: str) -> Step:
        if step.store_id in self._archived:
            return hold(step, "archived", ARCHIVED)
        if self._occupied(step.store_id).claim(step.memory_id, [path]):
            return step
        if problem := paths.problem(path):
            return hold(step, "path", problem)
        return hold(step, PATH_TAKEN, "Another memory is at that path, or in its way.")


def archived_store_ids() -> set[str]:
    return set(Store.objects.exclude(archived_at=None).values_list("id", flat=True))
