"""Redacting within one memory."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from console.models import Leftover, Plan, Step, Version
from console.plans import executor, typed_text, unfinished
from console.plans.results import Result
from console.redaction import planners, read_back
from console.redaction.choices import Selection

_CHECK_AGAIN_AFTER = timedelta(hours=1)


def redact(selection: Selection, *, version_ids: Collection[str], reference: str, by: str) -> Result:
    draft = planners.redaction(selection, version_ids=version_ids, reference=reference)
    result = executor.apply(draft, by=by)
    if cleaning_failed(result):
        # Nothing was redacted, and the person is still at the form that has their text.
        executor.settle(Plan.objects.filter(id=result.plan.id))
    return result


def cleaning_failed(result: Result) -> bool:
    problem = result.first_problem
    return problem is not None and problem.action in (Step.Action.UPDATE, Step.Action.DELETE)


def redacted_count(result: Result) -> int:
    return result.steps.filter(action=Step.Action.REDACT, state=Step.State.DONE).count()


def unfinished_redactions() -> QuerySet[Plan]:
    return Plan.objects.filter(kind=planners.KIND, unfinished=True)


def settle_finished() -> None:
    """Takes a redaction out of the unfinished work once all that it left has been redacted some other way."""
    redacted = Version.objects.filter(id=OuterRef("version_id"), redacted_at__isnull=False)
    still_left = Leftover.objects.filter(~Exists(redacted), plan=OuterRef("id"))
    finished = unfinished_redactions().filter(~Exists(still_left))
    plan_ids = list(finished.values_list("id", flat=True))
    if plan_ids:
        executor.settle(Plan.objects.filter(id__in=plan_ids))


def resume_checks() -> None:
    """Lets a failed redaction make its check, and so drop its pieces, once its versions are redacted."""
    checks = Step.objects.filter(
        plan__in=unfinished_redactions(),
        action=Step.Action.REPLAN,
        code=read_back.NOT_CHECKED.code,
    )
    redacted = Version.objects.filter(id=OuterRef("version_id"), redacted_at__isnull=False)
    for check in checks.select_related("plan"):
        not_done = check.plan.steps.exclude(id=check.id).exclude(state=Step.State.DONE)
        if not typed_text.is_wiped(check) and not not_done.filter(~Exists(redacted)).exists():
            unfinished.reopen(check.plan, by=check.plan.actor)


def retry_checks() -> None:
    """For a week, tries again to check a redaction that has made all its changes."""
    now = timezone.now()
    due = unfinished_redactions().filter(
        ended_at__lt=now - _CHECK_AGAIN_AFTER, created_at__gt=now - executor.DRAFT_LIFETIME, cancelled=False
    )
    for plan in due:
        not_done = list(plan.steps.exclude(state=Step.State.DONE))
        lacks_only_its_check = [step.action for step in not_done] == [Step.Action.REPLAN]
        if lacks_only_its_check and not typed_text.is_wiped(not_done[0]):
            unfinished.reopen(plan, by=plan.actor)
