"""Saves, approves and runs plans. Every change to the API goes through here."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models import Count, Q
from django.utils import timezone

from console import audit_log, budget
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.mirror import purge
from console.models import Plan, Role, Step
from console.models.plans import OPEN_STEPS
from console.plans import actions
from console.plans.actions.base import Halt
from console.plans.chains import run_chain
from console.plans.draft import Draft, Invalid
from console.plans.step_runner import WIPED, Run, refusal
from console.thread_pool import batches, parallel

# A plan with more steps than this goes to the worker.
SMALL = 12
DRAFT_LIFETIME = timedelta(days=7)
_WAIT_FOR_MEMORY = {Priority.PAGE: 5, Priority.TASK: 3600}

logger = logging.getLogger(__name__)


@dataclass
class Result:
    plan: Plan
    detail: str = ""

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(dict(self.plan.steps.values_list("state").annotate(count=Count("*")).order_by()))

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def finished(self) -> int:
        return self.total - sum(self.counts[state] for state in OPEN_STEPS)

    @property
    def ended(self) -> bool:
        return self.plan.state == Plan.State.ENDED

    @property
    def complete(self) -> bool:
        return self.ended and self.counts[Step.State.DONE] == self.total

    @cached_property
    def first_problem(self) -> Step | None:
        return self.plan.steps.exclude(state__in=[Step.State.DONE, *OPEN_STEPS]).order_by("id").first()

    @cached_property
    def first(self) -> Step:
        return self.plan.steps.earliest("id")


def propose(draft: Draft, *, by: str) -> Plan:
    """Saves a plan for its preview. Nothing reaches the API until it is approved."""
    plan = Plan(
        kind=draft.kind, actor=by, store_id=draft.store_id, reference=draft.reference, facts=draft.facts
    )
    _check(by, _role({step.action for step in draft.steps}), plan)
    with write_transaction():
        plan.save()
    for batch in batches(draft.steps):
        for step in batch:
            step.plan = plan
        with write_transaction():
            Step.objects.bulk_create(batch)
    return plan


def apply(draft: Draft, *, by: str) -> Result:
    return approve(propose(draft, by=by), by=by)


def approve(plan: Plan, *, by: str) -> Result:
    """Runs a small plan now and leaves a large one to the worker. Approving twice runs it once."""
    small = plan.steps.count() <= SMALL
    try:
        with leases.hold(f"plan:{plan.id}") as lease:
            if release(plan, by=by) and (small or _opening_write_fails(plan, lease)):
                return _execute(plan, lease, Priority.PAGE)
    except leases.Busy:
        plan.refresh_from_db()
    return Result(plan)


def _opening_write_fails(plan: Plan, lease: leases.Held) -> bool:
    """A long redaction's new head is written now, while the person still has their text on screen."""
    first = plan.steps.earliest("id")
    if plan.kind != "redact" or first.action == Step.Action.REDACT:
        return False
    run_chain(Run(plan, budget.get_client(), lease), [first.id], wait=_WAIT_FOR_MEMORY[Priority.PAGE])
    return not plan.steps.filter(id=first.id, state=Step.State.DONE).exists()


def role_needed(plan: Plan) -> Role:
    return _role(plan.steps.values_list("action", flat=True).distinct())


def _role(kinds: Iterable[str]) -> Role:
    return max(map(actions.role_for, kinds), default=Role.EDITOR)


def release(plan: Plan, *, by: str) -> bool:
    """Marks a previewed plan as due. False if it was no longer waiting."""
    _check(by, role_needed(plan), plan)
    with write_transaction():
        waiting = Plan.objects.filter(id=plan.id, state=Plan.State.DRAFT)
        released = waiting.update(state=Plan.State.APPROVED, actor=by)
    plan.refresh_from_db()
    return bool(released)


def run(plan: Plan, *, wait: float = 0, progress: Callable[[int, int], None] | None = None) -> Result:
    """Runs or resumes an approved plan to its end. Raises `leases.Busy` if it is running elsewhere."""
    with leases.hold(f"plan:{plan.id}", wait=wait) as lease:
        plan.refresh_from_db()
        return (
            _execute(plan, lease, Priority.TASK, progress)
            if plan.state == Plan.State.APPROVED
            else Result(plan)
        )


def cancel(plan: Plan) -> None:
    """Steps that are under way finish, and the rest are skipped."""
    with write_transaction():
        Plan.objects.filter(id=plan.id).exclude(state=Plan.State.ENDED).update(cancelled=True)
        plan.refresh_from_db()
        if plan.state == Plan.State.DRAFT:
            pending = plan.steps.filter(state=Step.State.PENDING)
            pending.update(state=Step.State.SKIPPED, code="cancelled", reason="The plan was cancelled.")
            _close(plan)


def expire_drafts() -> None:
    for plan in Plan.objects.filter(state=Plan.State.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFETIME):
        cancel(plan)
        purge.owe_scrub()


def _check(actor: str, needed: Role, plan: Plan) -> None:
    if reason := refusal(actor, needed):
        audit_log.record(
            actor, plan.kind, outcome="refused", store_id=plan.store_id, reference=plan.reference
        )
        raise Invalid(reason)


def _execute(
    plan: Plan, lease: leases.Held, priority: Priority, progress: Callable[[int, int], None] | None = None
) -> Result:
    attempt = Run(plan, budget.get_client(priority), lease)
    stages = _chains(plan)
    total, done = sum(map(len, stages)), list[int]()

    def work(step_ids: list[int]) -> None:
        try:
            run_chain(attempt, step_ids, wait=_WAIT_FOR_MEMORY[priority])
        except leases.Lost:
            raise
        except Exception:
            # Left open, the steps would be resumed and fail the same way for ever.
            logger.exception("A step of plan %s failed", plan.id)
            for step in Step.objects.filter(id__in=step_ids, state__in=OPEN_STEPS):
                attempt.end(step, Halt("fault", "The console met an internal error. Its log says where."))
        done.append(step_ids[0])
        if progress:
            progress(len(done), total)

    for chains in stages:
        parallel(work, chains)
    lease.confirm()
    _close(plan)
    return Result(plan, attempt.detail)


def _chains(plan: Plan) -> list[list[list[int]]]:
    """The open steps' ids, by stage and then by memory."""
    stages: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    steps = plan.steps.filter(state__in=OPEN_STEPS).order_by("id")
    for step_id, stage, store_id, memory_id, action in steps.values_list(
        "id", "stage", "store_id", "memory_id", "action"
    ):
        on_store = action != Step.Action.CREATE and store_id
        stages[stage][memory_id or on_store or str(step_id)].append(step_id)
    return [list(stages[stage].values()) for stage in sorted(stages)]


def _close(plan: Plan) -> None:
    with write_transaction():
        never_run = plan.steps.filter(Q(state=Step.State.HELD) | Q(code="cancelled"))
        never_run.exclude(content=None, path=None, payload={}).update(content=None, path=None, payload=WIPED)
        plan.state, plan.ended_at = Plan.State.ENDED, timezone.now()
        plan.save(update_fields=["state", "ended_at"])
