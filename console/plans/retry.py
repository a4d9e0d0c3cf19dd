"""Plans another try at what an ended plan left undone."""

from console.models import Plan, Step
from console.plans.actions.base import CONFLICT
from console.plans.draft import Draft

_COPIED = (
    "stage", "action", "store_id", "memory_id", "base_id", "version_id", "source_ids", "path_source_id",
    "keeper_id",
)  # fmt: skip
# The same step would meet the same end.
_FINAL = (CONFLICT, "source", "keeper", "archived")


def retry(plan: Plan) -> Draft:
    """Leaves out each memory whose unfinished steps need typed text, which was wiped, or a new look."""
    if plan.cancelled:
        return Draft(plan.kind, [])
    left = plan.steps.filter(state__in=[Step.State.FAILED, Step.State.SKIPPED]).order_by("id")
    lost = [step for step in left if step.payload or step.code in _FINAL or step.action == Step.Action.ERASE]
    lost_ids, lost_memories = {step.id for step in lost}, {step.memory_id for step in lost} - {""}
    steps = [
        Step(**{name: getattr(step, name) for name in _COPIED})
        for step in left
        if step.id not in lost_ids and step.memory_id not in lost_memories
    ]
    return Draft(plan.kind, steps, plan.store_id, plan.reference, plan.facts)
