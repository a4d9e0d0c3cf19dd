"""Saves, approves and runs plans. Every change to the API goes through here."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from console import audit_log
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.mirror import purge
from console.models import Plan, Role, Step
from console.plans import actions, groups, guards, kinds, running, typed_text
from console.plans.actions.base import CANCELLED
from console.plans.draft import Draft, Invalid
from console.plans.results import Result
from console.plans.step_runner import refusal
from console.thread_pool import batches

# A plan with more steps than this goes to the worker.
SMALL = 12
DRAFT_LIFETIME = timedelta(days=7)
# Each can hold 100 kB.
_STEPS_AT_ONCE = 50


def propose(draft: Draft, *, by: str) -> Plan:
    """Saves a plan for its preview. Nothing reaches the API until it is approved."""
    plan = _plan_for(draft)
    plan.actor = by
    check_role(plan, by=by, needed=_role(plan, {step.action for step in draft.steps}))
    hold_back(draft)
    with write_transaction():
        plan.save()
    for batch in batches(draft.steps, _STEPS_AT_ONCE):
        _save_steps(plan, batch)
    return plan


def hold_back(draft: Draft) -> None:
    """Marks the steps that may not run, and those that belong with them."""
    guards.hold_back(kinds.of(_plan_for(draft)), draft.steps)
    groups.hold_together(draft.steps)


def _plan_for(draft: Draft) -> Plan:
    return Plan(
        kind=draft.kind,
        store_id=draft.store_id,
        reference=draft.reference,
        subject=draft.subject,
        facts=dict(draft.facts),
    )


def add_steps(plan: Plan, steps: Iterable[Step]) -> None:
    """Adds to a plan that is not approved yet, without having all the steps in memory."""
    for batch in batches(steps, _STEPS_AT_ONCE):
        guards.hold_back(kinds.of(plan), batch)
        _save_steps(plan, batch)


def _save_steps(plan: Plan, steps: Sequence[Step]) -> None:
    for step in steps:
        step.plan = plan
    with write_transaction():
        Step.objects.bulk_create(steps)


def choose_steps(plan: Plan, *, wanted: Collection[int], unwanted: Collection[int]) -> None:
    """Ticks and unticks steps in a preview. One that the planner left out, with a code, stays out."""
    if not kinds.of(plan).optional_steps:
        return
    with write_transaction():
        steps = plan.steps.filter(plan__state=Plan.State.DRAFT, code="")
        steps.filter(id__in=wanted, state=Step.State.LEFT_OUT).update(state=Step.State.PENDING)
        steps.filter(id__in=unwanted, state=Step.State.PENDING).update(state=Step.State.LEFT_OUT)


def apply(draft: Draft, *, by: str) -> Result:
    return approve(propose(draft, by=by), by=by)


def approve(plan: Plan, *, by: str) -> Result:
    """Runs a small plan now and leaves a large one to the worker. Approving twice runs it once."""
    try:
        with leases.hold(f"plan:{plan.id}") as lease:
            if release(plan, by=by):
                return start(plan, lease)
    except leases.Busy:
        plan.refresh_from_db()
    return Result(plan)


def start(plan: Plan, lease: leases.Held) -> Result:
    """Does as much of an approved plan as a page can wait for."""
    attempt = running.Attempt(plan, lease, Priority.PAGE)
    kind = kinds.of(plan)
    if plan.steps.count() <= SMALL and not kind.is_slow_to_check():
        return attempt.run()
    opening = kind.opening_step()
    if opening:
        attempt.run_batch([opening.id])
        opening.refresh_from_db()
        if opening.state in (Step.State.FAILED, Step.State.SKIPPED):
            return attempt.run()
    return Result(plan)


def release(plan: Plan, *, by: str) -> bool:
    """Marks a previewed plan as due. False if it was no longer waiting."""
    check_role(plan, by=by, needed=role_needed(plan))
    with write_transaction():
        waiting = Plan.objects.filter(id=plan.id, state=Plan.State.DRAFT)
        released = waiting.update(state=Plan.State.APPROVED, actor=by)
        if released and plan.subject:
            earlier = Q(kind=plan.kind, subject=plan.subject) | Q(id=plan.subject)
            settle(Plan.objects.filter(earlier, unfinished=True))
    plan.refresh_from_db()
    return bool(released)


def settle(plans: QuerySet[Plan]) -> None:
    """Takes unfinished plans out of sight. Their pages still say what they left."""
    with write_transaction():
        if typed_text.wipe_all(Step.objects.filter(plan__in=plans)):
            purge.owe_scrub()
        plans.update(unfinished=False)


def due() -> QuerySet[Plan]:
    """The approved plans that the worker should run now, oldest first."""
    approved = Plan.objects.filter(state=Plan.State.APPROVED).exclude(kind__in=kinds.managed_names())
    return approved.exclude(resume_at__gt=timezone.now(), cancelled=False).order_by("created_at")


def run(plan: Plan, *, wait: float = 0, progress: running.Progress | None = None) -> Result:
    """Runs or resumes an approved plan, until it ends or has to wait for the API.

    Raises `leases.Busy` if it is still running elsewhere after `wait` seconds.
    """
    with leases.hold(f"plan:{plan.id}", wait=wait) as lease:
        plan.refresh_from_db()
        if plan.state != Plan.State.APPROVED:
            return Result(plan)
        return running.Attempt(plan, lease, Priority.TASK, progress).run()


def finish(
    plan: Plan, *, progress: running.Progress | None = None, on_wait: Callable[[str], None] | None = None
) -> Result:
    """For a command: returns once the plan has ended, here or in a worker, and waits out any outage."""
    told = ""
    while (result := run(plan, wait=math.inf, progress=progress)).waiting:
        if on_wait and plan.waiting_reason != told:
            told = plan.waiting_reason
            on_wait(told)
        assert plan.resume_at
        time.sleep(max(0, (plan.resume_at - timezone.now()).total_seconds()))
    return result


def cancel(plan: Plan) -> None:
    """Steps that are under way finish, and the rest are skipped."""
    with write_transaction():
        Plan.objects.filter(id=plan.id).exclude(state=Plan.State.ENDED).update(cancelled=True)
        plan.refresh_from_db()
        if plan.state == Plan.State.DRAFT:
            pending = plan.steps.filter(state=Step.State.PENDING)
            pending.update(state=CANCELLED.state, code=CANCELLED.code, reason=CANCELLED.reason)
            running.end(plan)


def expire_typed_text() -> None:
    """Cancels previews that nobody approved, and wipes the text that unfinished plans kept for Retry."""
    cutoff = timezone.now() - DRAFT_LIFETIME
    for plan in Plan.objects.filter(state=Plan.State.DRAFT, created_at__lt=cutoff):
        cancel(plan)
        purge.owe_scrub()
    old = Plan.objects.filter(unfinished=True, state=Plan.State.ENDED, ended_at__lt=cutoff)
    if old.exists():
        with write_transaction():
            if typed_text.wipe_all(Step.objects.filter(plan__in=old)):
                purge.owe_scrub()


def role_needed(plan: Plan) -> Role:
    return _role(plan, plan.steps.values_list("action", flat=True).distinct())


def check_role(plan: Plan, *, by: str, needed: Role) -> None:
    if reason := refusal(by, needed):
        audit_log.record(by, plan.kind, outcome="refused", store_id=plan.store_id, reference=plan.reference)
        raise Invalid(reason)


def _role(plan: Plan, action_names: Iterable[str]) -> Role:
    return max([kinds.of(plan).role, *map(actions.role_for, action_names)])
