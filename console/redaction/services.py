"""Redacting within one memory."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from console.models import Leftover, Plan, Step, Version
from console.plans import executor
from console.plans.results import Result
from console.redaction import planners
from console.redaction.choices import Selection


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


def settle_finished() -> None:
    """Takes a redaction out of the unfinished work once all that it left has been redacted some other way."""
    redacted = Version.objects.filter(id=OuterRef("version_id"), redacted_at__isnull=False)
    still_left = Leftover.objects.filter(~Exists(redacted), plan=OuterRef("id"))
    finished = Plan.objects.filter(~Exists(still_left), kind=planners.KIND, unfinished=True)
    plan_ids = list(finished.values_list("id", flat=True))
    if plan_ids:
        executor.settle(Plan.objects.filter(id__in=plan_ids))
