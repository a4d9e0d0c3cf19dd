"""Lets one step stand for several plans of a kind, so that a memory they all change is written once.

Such a step names the other plans in `also_for`. It is made for a plan only while that plan has a `REPLAN`
step waiting for the same memory. That step still takes its turn, and does whatever is left.
"""

from collections.abc import Sequence
from functools import cache

from django.db.models import Q, QuerySet

from console import actors
from console.db.transactions import write_transaction
from console.models import Plan, Step
from console.plans import kinds, sources
from console.plans.actions.base import CONFLICT, Skip

# In the payload of a step that has been handed over: the size of the text that was sent, if any was.
SENT_BYTES = "sent_bytes"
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
    if not kinds.of(step.plan).shares_steps:
        return [step.plan]
    return [step.plan, *step.also_for.order_by("created_at", "id")]


def drop_withdrawn(step: Step) -> set[Plan]:
    """Returns the plans that the step is no longer for.

    A step in doubt keeps them all, as what it wrote must be worked out the same way again.
    One that has been handed over cannot be, so it raises `Skip` instead of being sent again.
    """
    if SENT_BYTES in step.payload:
        raise Skip(CONFLICT, _WITHDRAWN)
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


def hand_over(step: Step, leaving: Plan) -> bool:
    """Leaves a step in doubt to another plan that it is for. False if none of them goes on.

    The plan that leaves may forget what it knew, so the write is recognised by its size from now on.
    A hash would let a guess at the text be confirmed.
    """
    plans = plans_of(step)
    heirs = waiting_for(step, Plan.objects.filter(id__in=[plan.id for plan in plans if plan != leaving]))
    if not heirs:
        return False
    if SENT_BYTES not in step.payload:
        sent = sources.resolve(step, {version.id: version for version in sources.versions_of([step])})
        if sent.problem:
            return False
        step.payload = {SENT_BYTES: len((sent.content or "").encode("utf-8", "surrogatepass"))}
    with write_transaction():
        step.plan = heirs[0]
        step.save(update_fields=["plan", "payload"])
        step.also_for.set([plan for plan in plans if plan != step.plan])
    return True


def in_doubt(marker: Step) -> list[Step]:
    """The steps that another plan sent for this one too, without learning what came of them."""
    sent = Step.objects.filter(memory_id=marker.memory_id, state=Step.State.SENT)
    shared = marker.plan.shared_steps.filter(memory_id=marker.memory_id).values("id")
    return list(sent.filter(Q(plan=marker.plan) | Q(id__in=shared)))
