"""Building the steps of a plan."""

from console.models import Memory, Step, Store
from console.plans.actions.base import ARCHIVED
from console.plans.draft import Invalid


def memory_step(action: Step.Action, memory: Memory, **fields: object) -> Step:
    return Step(action=action, store_id=memory.store_id, memory_id=memory.id, **fields)


def check_writable(store: Store) -> None:
    if store.archived_at:
        raise Invalid(ARCHIVED)


def hold(step: Step, code: str, reason: str) -> Step:
    """Holds the step back for a person, and returns it."""
    step.state = Step.State.HELD
    step.code = code
    step.reason = reason
    return step
