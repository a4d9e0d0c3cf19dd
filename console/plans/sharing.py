"""Lets one step stand for several plans of a kind, so that a memory they all change is written once.

Such a step names the other plans in `also_for`. It is made for a plan only while that plan has a `REPLAN`
step waiting for the same memory. That step still takes its turn, and does whatever is left.
"""

from collections.abc import Sequence
from functools import cache

from django.db.models import QuerySet

from console import actors
from console.db.transactions import write_transaction
from console.models import Plan, Step
from console.plans import kinds
from console.plans.actions.base import CONFLICT, Skip

_WITHDRAWN = "Another plan that this was also for has been stopped, so it is worked out again."


def waiting_for(step: Step, plans: QuerySet[Plan]) -> list[Plan]:
    """Those of the plans that have yet to work on the step's memory, and still may. Oldest first."""
    waiting = plans.filter(
        kind=step.plan.kind,
        state=Plan.State.APPROVED,
        cancelled=False,
        steps__action=Step.Action.REPLAN,
        steps__state=Step.State.PENDING,
        steps__memory_id=step.memory_id,
    )
    role_of = cache(actors.role_of)
    needed = kinds.of(step.plan).role
    return [plan for plan in waiting.order_by("created_at", "id") if role_of(plan.actor) >= needed]


def save(step: Step, also_for: Sequence[Plan]) -> None:
    """Saves the step as one for these plans too. With none, it does nothing."""
    if also_for:
        with write_transaction():
            step.save()
            step.also_for.add(*also_for)


def plans_of(step: Step) -> list[Plan]:
    """Its own plan, and then the others in an order that never changes."""
    return [step.plan, *step.also_for.order_by("created_at", "id")]


def drop_withdrawn(step: Step) -> set[Plan]:
    """Returns the plans that the step is no longer for.

    A step in doubt keeps them all, as what it wrote must be worked out the same way again.
    """
    if step.state == Step.State.SENT:
        return set()
    withdrawn = _withdrawn(step) - {step.plan}
    if withdrawn:
        with write_transaction():
            step.also_for.remove(*withdrawn)
    return withdrawn


def check(step: Step) -> None:
    """Raises `Skip` if the step is no longer wanted by all that it was worked out for."""
    if _withdrawn(step):
        raise Skip(CONFLICT, _WITHDRAWN)


def _withdrawn(step: Step) -> set[Plan]:
    plans = plans_of(step)
    if len(plans) == 1:
        return set()
    rows = Plan.objects.filter(id__in=[plan.id for plan in plans])
    return set(plans) - set(waiting_for(step, rows))


def in_doubt(marker: Step) -> list[Step]:
    """The steps that another plan sent for this one too, without learning what came of them."""
    return list(marker.plan.shared_steps.filter(memory_id=marker.memory_id, state=Step.State.SENT))
