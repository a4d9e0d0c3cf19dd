"""Applying a small plan from a form."""

from collections.abc import Callable

from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.plans.results import Result
from console.web.access import Request
from console.web.errors import Problem


def attempt(request: Request, planner: Callable[[], Draft]) -> tuple[Result | None, Problem | None]:
    """The result is None if nothing was tried: the plan was refused, or had nothing to do."""
    try:
        draft = planner()
        result = executor.apply(draft, by=request.user.actor) if draft.steps else None
    except Invalid as error:
        return None, Problem.of(error)
    return result, Problem.of(result) if result and result.first_problem else None
