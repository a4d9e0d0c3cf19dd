"""Takes an approved plan through its steps, reads its aim back, and ends it or lets it wait."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from django.db.models import Q
from django.utils import timezone

from console import budget
from console.api.errors import ApiError, Down, Passing
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.models import Leftover, Plan, Step
from console.models.plans import OPEN_STEPS, SETTLED_STEPS
from console.plans import groups, kinds, outages, sequences, typed_text
from console.plans.actions.base import Halt
from console.plans.results import Result
from console.plans.step_runner import StepRunner
from console.thread_pool import parallel

Progress = Callable[[int, int], None]
# The ids of steps that run one after another: a memory's, a store's or a group's.
Batch = list[int]

_WAIT_FOR_MEMORY = {Priority.PAGE: 5, Priority.TASK: 3600}
_REPAIR_ROUNDS = 3
_BUSY = Halt("busy", "Another plan is working on this memory. Try again in a moment.")
_FAULT = Halt("fault", "The console met an internal error. Its log says where.")
_NOT_READ_BACK = "The result could not be read back, so it is not confirmed."

logger = logging.getLogger(__name__)


class Attempt:
    """Runs under the plan's lease."""

    def __init__(
        self, plan: Plan, lease: leases.Held, priority: Priority, progress: Progress | None = None
    ) -> None:
        self._plan = plan
        self._lease = lease
        self._runner = StepRunner(plan, budget.get_client(priority), lease)
        self._memory_wait = _WAIT_FOR_MEMORY[priority]
        self._progress = progress
        self._trouble: Passing | None = None

    def run(self) -> Result:
        try:
            leftovers = self._run_and_read_back()
        except Passing as trouble:
            self._wait(trouble)
        else:
            self._lease.confirm()
            end(self._plan, leftovers)
        return Result(self._plan, self._runner.detail)

    def run_batch(self, step_ids: Batch) -> None:
        """In an outage the steps stay open, and others are still tried."""
        steps = Step.objects.filter(id__in=step_ids, state__in=OPEN_STEPS).order_by("id")
        try:
            self._run_under_leases(step_ids)
        except Passing as trouble:
            self._trouble = trouble
        except leases.Lost:
            raise
        except leases.Busy:
            for step in steps:
                self._runner.end(step, _BUSY)
        except Exception:
            # Left open, the steps would be resumed and fail the same way for ever.
            logger.exception("A step of plan %s failed", self._plan.id)
            for step in steps:
                self._runner.end(step, _FAULT)

    def _run_under_leases(self, step_ids: Batch) -> None:
        rows = Step.objects.filter(id__in=step_ids).order_by("id")
        keys = {memory_id or str(step_id) for step_id, memory_id in rows.values_list("id", "memory_id")}
        with ExitStack() as held:
            # Sorted, so that two groups never wait for each other.
            for key in sorted(keys):
                held.enter_context(leases.hold(f"memory:{key}", wait=self._memory_wait))
            # Read only now, as another plan may have seen a shared step through meanwhile.
            steps = list(rows)
            if steps[0].group:
                groups.run(self._runner, steps[0].group)
            elif still_open := [step for step in steps if step.state in OPEN_STEPS]:
                sequences.run(self._runner, still_open)

    def _run_and_read_back(self) -> list[Leftover]:
        for rounds_left in reversed(range(_REPAIR_ROUNDS)):
            self._run_steps()
            self._plan.refresh_from_db(fields=["cancelled"])
            found = self._read_back()
            if not (found.repairs and rounds_left):
                break
            for step in found.repairs:
                step.plan = self._plan
            with write_transaction():
                Step.objects.bulk_create(found.repairs)
        return found.leftovers

    def _run_steps(self) -> None:
        stages = _stages(self._plan)
        total = sum(map(len, stages))
        finished: list[Batch] = []

        def work(batch: Batch) -> None:
            # While nothing gets through, each further batch would only wait out its own retries.
            if isinstance(self._trouble, Down) or (self._trouble and not self._runner.made_progress):
                return
            self.run_batch(batch)
            finished.append(batch)
            if self._progress and not self._trouble:
                self._progress(len(finished), total)

        for stage in stages:
            parallel(work, stage)
            if self._trouble:
                raise self._trouble

    def _read_back(self) -> kinds.ReadBack:
        try:
            return self._runner.kind.read_back(self._runner.api)
        except ApiError as error:
            if self._runner.waits_for(error):
                raise
            cause = str(error)
        except Exception:
            logger.exception("Plan %s could not be read back", self._plan.id)
            cause = _FAULT.reason
        return kinds.ReadBack([Leftover(store_id=self._plan.store_id, reason=f"{_NOT_READ_BACK} {cause}")])

    def _wait(self, trouble: Passing) -> None:
        plan = self._plan
        if plan.waiting_since is None:
            plan.waiting_since = timezone.now()
        plan.waiting_reason = str(trouble)
        plan.resume_at = outages.next_try(plan.waiting_since)
        with write_transaction():
            plan.save(update_fields=["waiting_since", "waiting_reason", "resume_at"])


def _stages(plan: Plan) -> list[list[Batch]]:
    """The steps that are left, by stage. A broken-off group may have none open, and yet have work."""
    stages: dict[int, dict[str, Batch]] = defaultdict(lambda: defaultdict(list))
    group_stages: dict[str, int] = {}
    unsettled = plan.steps.exclude(group="").exclude(state=Step.State.DONE).values("group")
    steps = plan.steps.filter(Q(state__in=OPEN_STEPS) | Q(group__in=unsettled))
    steps = steps.only("plan", "stage", "group", "store_id", "memory_id", "action")
    for step in steps.order_by("stage", "id"):
        if step.group:
            stage = group_stages.setdefault(step.group, step.stage)
            stages[stage][f"group:{step.group}"].append(step.id)
        elif step.action == Step.Action.CREATE:
            stages[step.stage][step.memory_id or str(step.id)].append(step.id)
        else:
            stages[step.stage][step.memory_id or step.store_id or str(step.id)].append(step.id)
    return [list(stages[stage].values()) for stage in sorted(stages)]


def end(plan: Plan, read_back: Iterable[Leftover] = ()) -> None:
    """Records what is left. That keeps the plan in sight, unless the person saw it fail at a form."""
    kind = kinds.of(plan)
    with write_transaction():
        plan.refresh_from_db(fields=["cancelled"])
        leftovers = list(read_back)
        tracked = not (kind.interactive or kind.managed)
        if tracked:
            leftovers += _of_steps(plan)
        for leftover in leftovers:
            leftover.plan = plan
        plan.leftovers.all().delete()
        Leftover.objects.bulk_create(leftovers, batch_size=500)
        plan.unfinished = tracked and bool(leftovers)
        plan.steps.filter(state=Step.State.LEFT_OUT).update(content=None)
        if plan.cancelled or not (plan.unfinished and kind.keeps_typed_text):
            typed_text.wipe_all(plan.steps.all())
        plan.state = Plan.State.ENDED
        plan.ended_at = timezone.now()
        plan.waiting_since = plan.resume_at = None
        plan.waiting_reason = ""
        plan.save()


def _of_steps(plan: Plan) -> list[Leftover]:
    not_done = plan.steps.exclude(state__in=SETTLED_STEPS).order_by("id")
    if plan.cancelled:
        # The person asked for the rest to be left, but not for half a group or a write in doubt.
        begun = plan.steps.filter(state=Step.State.DONE, puts_back=None).exclude(group="")
        not_done = not_done.filter(Q(code="unknown") | Q(group__in=begun.values("group")))
    rows = not_done.values("store_id", "memory_id", "version_id", "reason")
    return [Leftover(**row, of_step=True) for row in rows]
