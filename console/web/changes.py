"""Applying a small plan from a form."""

from collections.abc import Callable
from dataclasses import replace

from django import forms

from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.plans.results import Result
from console.web.access import Request
from console.web.errors import Problem
from console.web.forms import OptionsForm


class InsistForm(OptionsForm):
    """The box of `parts/insist.html`: save typed text although it holds something that was erased."""

    insist = forms.BooleanField(required=False)


def attempt(request: Request, planner: Callable[[], Draft]) -> tuple[Result | None, Problem | None]:
    """The result is None if nothing was tried: the plan was refused, or had nothing to do."""
    try:
        draft = planner()
        if not draft.steps:
            return None, None
        if InsistForm(request.POST).options["insist"]:
            draft = replace(draft, facts={**draft.facts, "insisted": True})
        result = executor.apply(draft, by=request.user.actor)
    except Invalid as error:
        return None, Problem.of(error)
    if result.first_problem:
        return result, Problem.of(result)
    return result, None
