"""What this feature registers with the core."""

from typing import Any

from django.db.models import Q

from console.api.client import Reader
from console.mirror import prefilter, scrub
from console.models import ContentIndex, Leftover, Plan, Step
from console.plans import executor, kinds, sources, typed_text
from console.plans.draft import Draft
from console.plans.kinds import PlanKind, ReadBack
from console.replace import finishing, planners, steps, undo
from console.replace.scope import Scope
from console.search import services as searches

searches.add_bulk_action("Replace text…", "replace")
sources.transform(steps.TRANSFORM)(steps.transform)


class _Counted:
    plan: Plan

    def counts(self) -> dict[str, int]:
        """Of memories, where the plan's own counts are of steps."""
        updates = self.plan.steps.filter(action=Step.Action.UPDATE)
        return {
            "to_change": updates.filter(state=Step.State.PENDING).count(),
            "changed": updates.filter(state=Step.State.DONE).count(),
            "not_changed": updates.exclude(state__in=[Step.State.DONE, Step.State.LEFT_OUT]).count(),
        }


@kinds.register
class Replace(_Counted, PlanKind[planners.Facts]):
    name = steps.KIND
    label = "Find and replace"
    template = "replace/plan.html"
    follows_renames = True
    keeps_typed_text = True
    keeps_replaced_heads = True

    def replanner(self, marker: Step, api: Reader) -> finishing.Check:
        return finishing.Check(self.plan, marker, api)

    def is_slow_to_check(self) -> bool:
        check = steps.check_of(self.plan)
        return check is not None and Scope(**check.payload["scope"]).stores().count() > executor.SMALL

    def read_back(self, api: Reader) -> ReadBack:
        """Reports what the plan's last step found."""
        left = self.facts.get("left", [])
        reason = finishing.STILL_THERE
        return ReadBack([Leftover(store_id=store, memory_id=memory, reason=reason) for store, memory in left])

    @property
    def plans_again(self) -> bool:
        return True

    def plan_again(self) -> Draft:
        return planners.rest_of(self.plan)

    def context(self) -> dict[str, Any]:
        can_retry = self.plan.unfinished and steps.check_of(self.plan) is not None
        return self.counts() | {"undo_until": undo.deadline(self.plan), "can_retry": can_retry}


@kinds.register
class UndoReplace(_Counted, PlanKind[undo.Facts]):
    name = undo.KIND
    label = "Undo of a replacement"
    template = "replace/undo_plan.html"
    follows_renames = True

    def replanner(self, marker: Step, api: Reader) -> undo.Replanner:
        return undo.Replanner(self.plan, api)

    def read_back(self, api: Reader) -> ReadBack:
        return ReadBack(undo.leftovers(self.plan, api))

    @property
    def plans_again(self) -> bool:
        return True

    def plan_again(self) -> Draft:
        return undo.rest(Plan.objects.get(id=self.facts["undoes"]))

    def context(self) -> dict[str, Any]:
        return self.counts()


@scrub.before_rewrite
def withdraw_purged_text() -> None:
    """A plan must not be the last place that has a text which was redacted."""
    for plan in Plan.objects.filter(~Q(state=Plan.State.ENDED) | Q(unfinished=True), kind=steps.KIND):
        check = steps.check_of(plan)
        if check is None:
            continue
        texts = [check.payload["old"]]
        if plan.steps.filter(state=Step.State.DONE).exists():
            texts.append(check.payload["new"])
        words = check.payload["scope"]["words"]
        if not all(map(_is_in_mirror, texts)) or (words and not searches.still_occurs(words)):
            typed_text.withdraw(plan.steps.all())


def _is_in_mirror(text: str) -> bool:
    return ContentIndex.objects.filter(prefilter.exactly(text, "form")).exists()
