"""Advice that only a form with a path field can give."""

from collections.abc import Callable

from console.api.errors import PathTaken
from console.plans.actions.base import PATH_TAKEN
from console.plans.draft import Draft
from console.plans.results import Result
from console.web.access import Request
from console.web.changes import attempt
from console.web.errors import Problem


def attempt_with_path(request: Request, planner: Callable[[], Draft]) -> tuple[Result | None, Problem | None]:
    result, problem = attempt(request, planner)
    if result and result.first.code == PATH_TAKEN:
        return result, Problem(f"{PathTaken.summary}. Choose another path.")
    return result, problem
