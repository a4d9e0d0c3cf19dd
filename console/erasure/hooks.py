"""What this feature registers with the core."""

from typing import Any

from console import worker
from console.api.client import Reader
from console.erasure import cases, progress
from console.erasure.replanning import Replanner
from console.mirror import purge
from console.models import Erasure, Match, Role, Step
from console.plans import kinds
from console.plans.kinds import PlanKind
from console.worker import Phase


@kinds.register
class Erase(PlanKind[dict[str, Any]]):
    name = "erase"
    label = "Erasure"
    role = Role.COMPLIANCE
    managed = True

    def url(self) -> str:
        return self.plan.erasures.get().get_absolute_url()

    def replanner(self, marker: Step, api: Reader) -> Replanner:
        return Replanner(marker, api)


@worker.job(Phase.CHANGE, rest=0.5, at_once=2)
def run_erasures(wait: float) -> bool:
    due = Erasure.objects.filter(state__in=progress.DUE).order_by("updated_at")
    return worker.first_free(due, lambda erasure: progress.advance(erasure, wait=wait))


@worker.job(Phase.TIDY, rest=10)
def expire_previews(wait: float) -> bool:
    cases.expire()
    return False


@purge.on_redaction
def forget_hand_edits(version_ids: list[str]) -> None:
    """A hand edit is a copy of the version that it was made from."""
    edits = Match.objects.filter(head_id__in=version_ids).exclude(content=None)
    edits.filter(approved=False, choice=Match.Choice.EDIT).update(choice=Match.Choice.REPLACE)
    edits.update(content=None)
