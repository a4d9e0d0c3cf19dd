"""Runs one memory's steps in order. A step that does not succeed stops the ones after it."""

from collections.abc import Iterable

from console.api.errors import ApiError
from console.db import leases
from console.db.transactions import write_transaction
from console.models import Plan, Step
from console.models.plans import OPEN_STEPS
from console.plans.actions.base import CONFLICT, PATH_TAKEN, REFUSED, Halt, Skip
from console.plans.erasure.replanning import Replanner
from console.plans.step_runner import Run

_ROUNDS = 12
_CANCELLED = Skip("cancelled", "The plan was cancelled.")
_STOPPED = Skip("stopped", "Not tried, as an earlier step for this memory did not succeed.")


def run_chain(run: Run, step_ids: list[int], *, wait: float) -> None:
    steps = list(Step.objects.filter(id__in=step_ids, state__in=OPEN_STEPS).order_by("id"))
    if not steps:
        return
    try:
        with leases.hold(f"memory:{steps[0].memory_id or steps[0].id}", wait=wait):
            writes = [step for step in steps if step.action != Step.Action.ERASE]
            _in_order(run, writes, _earlier_stopper(run.plan, steps[0]))
            for marker in (step for step in steps if step.action == Step.Action.ERASE):
                run.end(marker, _erase(run, marker))
    except leases.Busy:
        for step in steps:
            run.end(step, Halt("busy", "Another plan is working on this memory. Try again in a moment."))


def _stops_the_rest(step: Step) -> bool:
    # One version that the API will not redact is no reason to leave the others.
    return step.state != Step.State.DONE and (step.action, step.code) != (Step.Action.REDACT, REFUSED)


def _earlier_stopper(plan: Plan, first: Step) -> Step | None:
    """A step that failed in an earlier stage, or just before the plan was killed, still stops the rest."""
    if not first.memory_id or first.action == Step.Action.ERASE:
        return None
    earlier = plan.steps.filter(memory_id=first.memory_id, id__lt=first.id).exclude(state__in=OPEN_STEPS)
    return next(filter(_stops_the_rest, earlier), None)


def _in_order(run: Run, steps: Iterable[Step], stopper: Step | None = None) -> Step | None:
    """Returns the step that stopped the rest, if one did."""
    for step in steps:
        if stopper and step.state == Step.State.PENDING:
            run.end(step, _STOPPED)
        # A step that was sent is seen through, so that the result says what happened.
        elif step.state == Step.State.PENDING and _cancelled(run.plan):
            run.end(step, _CANCELLED)
        else:
            run.perform(step)
            if _stops_the_rest(step):
                stopper = step
    return stopper


def _cancelled(plan: Plan) -> bool:
    return Plan.objects.filter(id=plan.id, cancelled=True).exists()


def _erase(run: Run, marker: Step) -> Halt | None:
    """Only erasure plans again after a conflict: the choice applies to whatever the text is now."""
    try:
        replanner = Replanner(marker, run.api)
        for _ in range(_ROUNDS):
            if _cancelled(run.plan):
                return _CANCELLED
            if not (steps := replanner.next_steps()):
                return None
            with write_transaction():
                Step.objects.bulk_create(steps)
            stopper = _in_order(run, steps)
            if stopper and stopper.code not in (CONFLICT, PATH_TAKEN, "head"):
                return Halt(stopper.code, stopper.reason)
    except Halt as halt:
        return halt
    except ApiError as error:
        marker.request_id = error.request_id
        return Halt("api", str(error))
    return Halt(CONFLICT, "The memory kept changing while it was being erased.")
