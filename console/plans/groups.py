"""Steps that depend on each other go or stay together.

The API has no transactions. So all of a group is checked before its first write, and if a later step loses a
race all the same, the earlier ones are put back. A planner orders a group so that it adds before it removes.
"""

from collections.abc import Sequence

from console.db.transactions import write_transaction
from console.models import Step
from console.models.plans import OPEN_STEPS
from console.plans.actions.base import CANCELLED, Skip
from console.plans.step_runner import StepRunner
from console.plans.steps import hold

TOGETHER = "together"
HELD_TOGETHER = "It belongs with another change that is held back, so both stay as they are."
_NOT_TRIED = Skip(TOGETHER, "It belongs with another change that could not be made, so it was not tried.")
_LOST_RACE = "It belongs with another change that could not be made, so it was put back."


def hold_together(steps: Sequence[Step]) -> None:
    """Holds back every step of a group that has a held one."""
    held = {step.group for step in steps if step.group and step.state == Step.State.HELD}
    for step in steps:
        if step.group in held and step.state == Step.State.PENDING:
            hold(step, TOGETHER, HELD_TOGETHER)


def put_back(step: Step, reason: str) -> Step:
    """The step that reverses a finished create, update or delete. `reason` is shown once it has."""
    memory_id = step.result_id or step.memory_id
    reverse = Step(plan=step.plan, puts_back=step.id, group=step.group, reason=reason)
    reverse.store_id = step.store_id
    reverse.memory_id = memory_id
    if step.action != Step.Action.CREATE:
        reverse.source_ids = [step.base_id]
        reverse.path_source_id = step.base_id
    if step.action == Step.Action.DELETE:
        reverse.action = Step.Action.CREATE
        return reverse
    reverse.action = Step.Action.DELETE if step.action == Step.Action.CREATE else Step.Action.UPDATE
    writes = step.plan.steps.filter(result_id=memory_id, state=Step.State.DONE)
    reverse.base_id = writes.latest("sent_at", "id").result_version_id
    return reverse


def run(runner: StepRunner, group: str) -> None:
    members = runner.plan.steps.filter(group=group, puts_back=None).order_by("stage", "id")
    steps = list(members)
    if all(step.state == Step.State.PENDING for step in steps):
        _check_all(runner, steps)
    broken = any(step.state not in (Step.State.DONE, *OPEN_STEPS) for step in steps)
    for step in steps:
        # An earlier write to the same memory has moved this step's base.
        step.refresh_from_db()
        if broken and step.state == Step.State.PENDING:
            runner.end(step, _NOT_TRIED)
        elif step.state in OPEN_STEPS:
            runner.perform(step)
        broken = broken or step.state != Step.State.DONE
    # Putting the others back would be wrong if a write whose outcome is unknown did happen.
    if broken and not any(step.code == "unknown" for step in steps):
        _put_all_back(runner, steps)


def _check_all(runner: StepRunner, steps: list[Step]) -> None:
    """Ends the first step that could not succeed. A cancelled group that has begun is seen through."""
    if runner.cancelled():
        for step in steps:
            runner.end(step, CANCELLED)
        return
    # The first step checks itself.
    for step in steps[1:]:
        if halt := runner.obstacle(step):
            runner.end(step, halt)
            return


def _put_all_back(runner: StepRunner, steps: list[Step]) -> None:
    """Last first. It stops at a failure, as the planner's order keeps every state on the way safe."""
    for step in reversed(steps):
        if step.state != Step.State.DONE:
            continue
        reverse = runner.plan.steps.filter(puts_back=step.id).first()
        if reverse is None:
            reverse = put_back(step, _LOST_RACE)
            with write_transaction():
                reverse.save()
        if reverse.state in OPEN_STEPS:
            runner.perform(reverse)
        if reverse.state != Step.State.DONE:
            return
