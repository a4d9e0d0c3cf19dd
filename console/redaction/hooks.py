"""What this feature registers with the core."""

from contextlib import suppress
from typing import Any

from console import worker
from console.api.client import Reader
from console.api.errors import ApiError
from console.db.transactions import write_transaction
from console.mirror import old_paths, purge, scrub
from console.models import Plan, Role, Step
from console.plans import executor, kinds, typed_text
from console.plans.draft import Draft
from console.plans.kinds import PlanKind, ReadBack
from console.redaction import aims, forgetting, planners, read_back, services
from console.worker import Phase


@kinds.register
class Redact(PlanKind[aims.Facts]):
    name = planners.KIND
    label = "Redaction"
    template = "redaction/plan.html"
    role = Role.COMPLIANCE
    # A check that could not be made needs its pieces for Retry.
    keeps_typed_text = True

    def opening_step(self) -> Step | None:
        first = self.plan.steps.earliest("id")
        if first.action in (Step.Action.UPDATE, Step.Action.DELETE):
            return first
        return None

    def replanner(self, marker: Step, api: Reader) -> read_back.Check:
        return read_back.Check(self.plan, marker, api)

    def read_back(self, api: Reader) -> ReadBack:
        """Reports what the plan's last step found."""
        forgetting.forget_redacted(Plan.objects.filter(id=self.plan.id))
        with write_transaction():
            self.plan.refresh_from_db(fields=["cancelled", "facts"])
            if self.plan.cancelled:
                typed_text.wipe_all(self.plan.steps.all())
            # The pieces were in a step until now, so the files need rewriting once more.
            purge.owe_scrub()
        # Someone who has left the page hears of other memories only if they keep the plan in sight.
        in_worker = self.plan.resume_at is not None or self.plan.steps.count() > executor.SMALL
        return ReadBack(read_back.leftovers(self.facts, with_other_memories=in_worker))

    @property
    def plans_again(self) -> bool:
        """Versions that the person has not approved get a preview. Failed steps are simply run again."""
        return any(not version.is_current for version in read_back.unredacted(self.facts.get("left", [])))

    def plan_again(self) -> Draft:
        return planners.rest_of(self.plan)

    def context(self) -> dict[str, Any]:
        left = read_back.unredacted(self.facts.get("left", []))
        others = read_back.unredacted(self.facts.get("elsewhere", []))
        old_paths.check_memories(version.memory for version in others)
        checks = self.plan.steps.filter(action=Step.Action.REPLAN)
        context: dict[str, Any] = {
            "plans_again": self.plans_again,
            "redacted": self.plan.steps.filter(action=Step.Action.REDACT, state=Step.State.DONE).count(),
            "keeps_pieces": self.plan.unfinished and any(check.payload.get("pieces") for check in checks),
            "current": next((version for version in left if version.is_current), None),
            "others": others[: read_back.OTHERS_SHOWN],
            "more_others": len(others) > read_back.OTHERS_SHOWN,
        }
        # With every step done, a retry would only find the same places.
        if not self.plans_again and not self.plan.steps.exclude(state=Step.State.DONE).exists():
            context["can_retry"] = False
        # While the API cannot confirm the text, the erasure form opens empty.
        with suppress(ApiError):
            context["terms"] = "\n".join(aims.pieces_at(self.facts.get("elsewhere", [])))
        return context


@purge.on_redaction
def settle_finished(version_ids: list[str]) -> None:
    services.settle_finished()
    services.resume_checks()


@scrub.before_rewrite
def forget_redacted_pieces() -> None:
    forgetting.forget_redacted(services.unfinished_redactions())


@worker.job(Phase.TIDY, rest=600)
def retry_checks(wait: float) -> bool:
    services.retry_checks()
    return False


@purge.on_store_deletion
def drop_pieces(store_id: str) -> None:
    plans = Plan.objects.filter(kind=planners.KIND, store_id=store_id)
    typed_text.withdraw(Step.objects.filter(plan__in=plans))
