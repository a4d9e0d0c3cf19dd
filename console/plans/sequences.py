"""Runs one memory's steps in order. A step that does not succeed stops the ones after it."""

from collections.abc import Iterable

from console.api.errors import ApiError
from console.db.transactions import write_transaction
from console.models import Plan, Step
from console.models.plans import OPEN_STEPS
from console.plans import sharing
from console.plans.actions.base import CANCELLED, CONFLICT, PATH_TAKEN, REFUSED, Halt, Skip
from console.plans.step_runner import StepRunner

_REPLANNING_ROUNDS = 12
_WORTH_REPLANNING = (CONFLICT, PATH_TAKEN, "head")
_STOPPED = Skip("stopped", "Not tried, as an earlier step for this memory did not succeed.")


def run(runner: StepRunner, steps: list[Step]) -> None:
    writes = [step for step in steps if step.action != Step.Action.REPLAN]
    _in_order(runner, writes, _earlier_stopper(runner.plan, steps[0]))
    for step in steps:
        if step.action == Step.Action.REPLAN:
            _in_order(runner, sharing.in_doubt(step))
            runner.end(step, _replan(runner, step))


def _stops_the_rest(step: Step) -> bool:
    # One version that the API will not redact is no reason to leave the others.
    refused_redaction = step.action == Step.Action.REDACT and step.code == REFUSED
    return step.state != Step.State.DONE and not refused_redaction


def _earlier_stopper(plan: Plan, first: Step) -> Step | None:
    """A step that failed in an earlier stage, or just before the plan was killed, still stops the rest."""
    if not first.memory_id or first.action == Step.Action.REPLAN:
        return None
    earlier = plan.steps.filter(memory_id=first.memory_id, id__lt=first.id).exclude(state__in=OPEN_STEPS)
    return next(filter(_stops_the_rest, earlier), None)


def _in_order(runner: StepRunner, steps: Iterable[Step], stopper: Step | None = None) -> Step | None:
    """Returns the step that stopped the rest, if one did."""
    for step in steps:
        # A step that was sent is seen through, so that the result says what happened.
        unsent = step.state == Step.State.PENDING
        if runner.kind.outlasts_cancelling(step):
            runner.perform(step)
        elif unsent and stopper:
            runner.end(step, _STOPPED)
        elif unsent and not step.puts_back and runner.cancelled():
            runner.end(step, CANCELLED)
        else:
            runner.perform(step)
            if _stops_the_rest(step):
                stopper = step
    return stopper


def _replan(runner: StepRunner, marker: Step) -> Halt | None:
    """Asks the plan's kind for steps, again after each conflict, until it has none."""
    try:
        replanner = runner.kind.replanner(marker, runner.api)
        for _ in range(_REPLANNING_ROUNDS):
            if runner.cancelled():
                return CANCELLED
            steps = replanner.next_steps()
            if not steps:
                return None
            with write_transaction():
                Step.objects.bulk_create([step for step in steps if not step.id])
            stopper = _in_order(runner, steps)
            if stopper and stopper.code not in _WORTH_REPLANNING:
                return Halt(stopper.code, stopper.reason)
    except Halt as halt:
        return halt
    except ApiError as error:
        if runner.waits_for(error):
            raise
        marker.request_id = error.request_id
        return Halt("api", str(error))
    return Halt(CONFLICT, "The memory kept changing while this was being done.")
