"""Applying a small plan from a form."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import replace

from django import forms

from console.db import leases
from console.models import Plan
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.plans.results import Result
from console.web.access import Request
from console.web.errors import Problem
from console.web.forms import KeyField, OptionsForm


class InsistForm(OptionsForm):
    """The box of `parts/insist.html`: save typed text although it holds something that was erased."""

    insist = forms.BooleanField(required=False)


class OnceForm(OptionsForm):
    """The field of `parts/once.html`, for a form that creates what the API would create twice."""

    once = KeyField()


def attempt(request: Request, planner: Callable[[], Draft]) -> tuple[Result | None, Problem | None]:
    """The result is None if nothing was tried: the plan was refused, or had nothing to do."""
    try:
        draft = planner()
        if not draft.steps:
            return None, None
        if InsistForm(request.POST).options["insist"]:
            draft = replace(draft, facts={**draft.facts, "insisted": True})
        if token := OnceForm(request.POST).options["once"]:
            result = _apply_once(draft, token, by=request.user.actor)
        else:
            result = executor.apply(draft, by=request.user.actor)
    except Invalid as error:
        return None, Problem.of(error)
    if result.first_problem:
        return result, Problem.of(result)
    return result, None


def _apply_once(draft: Draft, token: str, *, by: str) -> Result:
    """The same form with the same entries waits for its first sending, and gets that one's result."""
    asked = [(step.store_id, step.payload) for step in draft.steps]
    # The token is stored nowhere, so the digest cannot confirm a guess at what was typed.
    subject = hashlib.sha256(ascii((token, by, draft.facts, asked)).encode()).hexdigest()
    with leases.hold(f"form:{subject}", wait=math.inf):
        first = Plan.objects.filter(kind=draft.kind, subject=subject).exclude(state=Plan.State.DRAFT).first()
        if first:
            return executor.run(first, wait=math.inf)
        return executor.apply(replace(draft, subject=subject), by=by)
