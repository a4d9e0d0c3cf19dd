"""Asks about cautions on a form, and carries out the answer about links."""

from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import redirect

from console.cleanup import services as cleanup
from console.memories import cautions
from console.memories.forms import CautionsForm
from console.mirror import tree
from console.models import Step
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.web.access import Request

_PATH_TAKEN = "Another memory is at that path, or in its way. Choose another path."


class CautiousSave:
    """Wraps an edit's planner. A rename whose links are to be mended is taken out, to follow the text."""

    def __init__(self, request: Request, planner: Callable[[], Draft]) -> None:
        self._planner = planner
        self.answers = CautionsForm(request.POST).options
        self.found = cautions.Cautions()
        self.rename: Step | None = None

    def plan(self) -> Draft:
        draft = self._planner()
        if not draft.steps:
            return draft
        [step] = draft.steps
        self.found = cautions.about(step)
        if self.found.parse_problem and not self.answers["unparsed"]:
            raise cautions.Unconfirmed
        if self.found.breakage.links and not self.answers["links"]:
            raise cautions.Unconfirmed
        if self.found.breakage.links and self.answers["links"] == cautions.MEND:
            self._take_rename_from(step)
        if step.content is None and step.path is None:
            draft.steps = []
        return draft

    def _take_rename_from(self, step: Step) -> None:
        if not tree.Occupied.of(step.store_id).claim(step.memory_id, [step.path or ""]):
            raise Invalid(_PATH_TAKEN)
        self.rename = Step(
            action=step.action,
            store_id=step.store_id,
            memory_id=step.memory_id,
            base_id=step.base_id,
            path=step.path,
        )
        step.path = None


def apply_with_mends(request: Request, change: Step) -> HttpResponse:
    """Leads to the plan's page, which has its result and Undo."""
    return redirect(executor.apply(cleanup.mending_links(change), by=request.user.actor).plan)
