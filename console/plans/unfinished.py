"""Work that fell short of its aim stays in sight until someone tries it again or dismisses it."""

from dataclasses import replace

from django.db.models import Q, QuerySet

from console import audit_log
from console.db import leases
from console.db.transactions import write_transaction
from console.models import Leftover, Plan, Step
from console.plans import executor, kinds, typed_text
from console.plans.actions.base import CONFLICT
from console.plans.draft import Invalid
from console.thread_pool import batches

# The same step would meet the same end.
_FINAL = (CONFLICT, "source", "keeper", "archived")


def plans(*, store_id: str = "", memory_id: str = "") -> QuerySet[Plan]:
    """Plans that ended short of their aim, or wait for the API, newest first."""
    ended = Q(unfinished=True)
    waiting = Q(state=Plan.State.APPROVED, waiting_since__isnull=False) & ~Q(kind__in=kinds.managed_names())
    place = {name: value for name, value in {"store_id": store_id, "memory_id": memory_id}.items() if value}
    if place:
        ended &= Q(id__in=Leftover.objects.filter(**place).values("plan_id"))
        waiting_plans = Plan.objects.filter(waiting)
        waiting = Q(id__in=Step.objects.filter(plan__in=waiting_plans, **place).values("plan_id"))
    return Plan.objects.filter(ended | waiting).order_by("-created_at")


def can_retry(plan: Plan) -> bool:
    if not plan.unfinished:
        return False
    if kinds.of(plan).plans_again or plan.leftovers.filter(of_step=False).exists():
        return True
    return bool(_worth_repeating(plan))


def retry(plan: Plan, *, by: str) -> Plan:
    """Runs the failed steps and the read-back again, or makes a new preview. Returns the plan to show."""
    executor.check_role(plan, by=by, needed=executor.role_needed(plan))
    if plan.state != Plan.State.ENDED:
        return plan
    if not can_retry(plan):
        raise Invalid("Nothing in this plan can be tried again as it stands.")
    kind = kinds.of(plan)
    if kind.plans_again:
        draft = kind.plan_again()
        return executor.propose(replace(draft, subject=draft.subject or plan.id), by=by)
    try:
        with leases.hold(f"plan:{plan.id}") as lease:
            if reopen(plan, by=by):
                executor.start(plan, lease)
    except leases.Busy:
        plan.refresh_from_db()
    return plan


def dismiss(plan: Plan, *, by: str) -> None:
    executor.check_role(plan, by=by, needed=executor.role_needed(plan))
    if plan.unfinished:
        executor.settle(Plan.objects.filter(id=plan.id, state=Plan.State.ENDED))
        audit_log.record(
            by, "dismiss_work", store_id=plan.store_id, plan_id=plan.id, reference=plan.reference
        )


def reopen(plan: Plan, *, by: str) -> bool:
    """Makes the failed steps due again. False if the plan is no longer unfinished."""
    with write_transaction():
        ended = Plan.objects.filter(id=plan.id, state=Plan.State.ENDED, unfinished=True)
        reopened = ended.update(state=Plan.State.APPROVED, unfinished=False, actor=by)
        if reopened:
            for batch in batches(_worth_repeating(plan)):
                steps = Step.objects.filter(id__in=batch)
                # As a sent step, it first finds out whether its write did happen.
                steps.filter(code="unknown").update(state=Step.State.SENT)
                steps.exclude(code="unknown").update(state=Step.State.PENDING, sent_at=None)
                steps.update(code="", reason="")
    plan.refresh_from_db()
    return bool(reopened)


def _worth_repeating(plan: Plan) -> list[int]:
    """Leaves out each memory or group that has a step which needs wiped text or a new look."""
    left = list(plan.steps.filter(state__in=[Step.State.FAILED, Step.State.SKIPPED]).defer("content"))
    lost = {_unit(step) for step in left if step.code in _FINAL or typed_text.is_wiped(step)}
    # Once a group is being put back, Retry only finishes that.
    lost.update(plan.steps.exclude(puts_back=None).values_list("group", flat=True))
    return [step.id for step in left if _unit(step) not in lost]


def _unit(step: Step) -> str:
    if step.puts_back:
        return str(step.id)
    return step.group or step.memory_id or str(step.id)
