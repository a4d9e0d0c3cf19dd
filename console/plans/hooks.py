"""What plans ask of the worker and of purges."""

from console import worker
from console.mirror import purge
from console.models import Step
from console.plans import executor, typed_text
from console.worker import Phase


@worker.job(Phase.CHANGE, rest=0.5, at_once=2)
def run_plans(wait: float) -> bool:
    return worker.first_free(executor.due(), lambda plan: executor.run(plan, wait=wait))


@worker.job(Phase.TIDY, rest=10)
def expire_typed_text(wait: float) -> bool:
    executor.expire_typed_text()
    return False


@purge.on_redaction
def withdraw_edits(version_ids: list[str]) -> None:
    """What a person typed over a version is mostly that version's text."""
    typed_text.withdraw(Step.objects.filter(base_id__in=version_ids))
