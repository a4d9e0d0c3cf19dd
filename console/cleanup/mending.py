"""Adding the mending of links to a prune or a move."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from console.cleanup.facts import MOVE, PRUNE
from console.links import services as links
from console.models import Plan, Step
from console.plans import executor
from console.plans.draft import Draft, Invalid


def changes(plan: Plan) -> QuerySet[Step]:
    """The plan's moves or deletions, without its steps about links."""
    return plan.steps.filter(puts_back=None).exclude(stage=links.STAGE)


def mends(plan: Plan) -> QuerySet[Step]:
    return plan.steps.filter(stage=links.STAGE)


def with_mends(draft: Draft, *, done: Sequence[Step] = ()) -> Draft:
    return replace(
        draft, steps=links.with_mends(draft.steps, done=done), facts={**draft.facts, "mends": True}
    )


def can_add(plan: Plan) -> bool:
    return plan.kind in (PRUNE, MOVE) and plan.state == Plan.State.DRAFT and not plan.facts.get("mends")


def add(plan: Plan, *, by: str) -> Plan:
    """Replaces a preview with one that mends links too, so that nobody applies steps unseen."""
    if not can_add(plan):
        raise Invalid("This preview has ended. Reload the page.")
    steps = list(plan.steps.order_by("id"))
    for step in steps:
        step.pk = None
    draft = Draft(plan.kind, steps, plan.store_id, plan.reference, plan.facts, plan.subject)
    fuller = executor.propose(with_mends(draft), by=by)
    executor.cancel(plan)
    return fuller
