"""What this feature registers with the core."""

from typing import Any, TypedDict

from django.db.models import QuerySet
from django.urls import reverse

from console import worker
from console.api.client import Reader
from console.erasure import approval, batch, cases, follow_ups, leftovers, register, replanning, runner
from console.holds import services as holds
from console.mirror import purge
from console.models import Erasure, Match, Role, Step
from console.plans import kinds, sources
from console.plans.kinds import PlanKind
from console.watch import services as watch
from console.web import navigation
from console.worker import Phase


class NoFacts(TypedDict):
    """The case has the facts."""


@kinds.register
class Erase(PlanKind[NoFacts]):
    """One round of a case's changes."""

    name = "erase"
    label = "Erasure"
    role = Role.COMPLIANCE
    managed = True
    erases = True
    shares_steps = True

    def url(self) -> str:
        return self.plan.erasures.get().get_absolute_url()

    def replanner(self, marker: Step, api: Reader) -> replanning.Replanner:
        return replanning.Replanner(marker, api)


@kinds.register
class EraseResult(PlanKind[NoFacts]):
    """What an incomplete case left."""

    name = leftovers.KIND
    label = "Erasure"
    role = Role.COMPLIANCE
    managed = True

    def url(self) -> str:
        return reverse("erasure", args=[self.plan.subject])


watch.on_reappearance(follow_ups.open_follow_up)
holds.on_release(follow_ups.take_up_retained)
sources.transform(replanning.CLEAN)(replanning.clean_version)
sources.transform(replanning.CLEAN_AND_RENAME)(replanning.clean_version)


@worker.job(Phase.CHANGE, rest=0.25)
def make_previews(wait: float) -> bool:
    """A job of its own, so that nobody's preview waits for someone else's verification."""
    return runner.advance(runner.due().filter(state=Erasure.State.SEARCHING), wait=wait)


@worker.job(Phase.CHANGE, rest=1)
def prepare_batches(wait: float) -> bool:
    return batch.catch_up(wait=wait)


@worker.job(Phase.CHANGE, rest=0.5, at_once=2)
def run_erasures(wait: float) -> bool:
    return runner.advance(runner.due(), wait=wait)


@worker.job(Phase.TIDY, rest=10)
def expire_previews(wait: float) -> bool:
    cases.expire()
    return False


@worker.job(Phase.TIDY, rest=300)
def alert_nearly_due(wait: float) -> bool:
    register.alert_nearly_due()
    return False


@navigation.badge("requests")
def waiting_requests() -> QuerySet[Any, Any]:
    return register.waiting().order_by().values("id")


@navigation.badge("approvals")
def waiting_for_admin() -> QuerySet[Any, Any]:
    return approval.waiting_for_admin().values("id")


@purge.on_redaction
def forget_hand_edits(version_ids: list[str]) -> None:
    """A hand edit is a copy of the version that it was made from."""
    edits = Match.objects.filter(head_id__in=version_ids).exclude(content=None)
    edits.filter(approved=False, choice=Match.Choice.EDIT).update(choice=Match.Choice.REPLACE)
    edits.update(content=None)
