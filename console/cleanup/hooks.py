"""What this feature registers with the core."""

from typing import Any

from console.api.client import Reader
from console.cleanup import mending, read_back, retrying, undo
from console.cleanup.facts import MOVE, PRUNE, UNDO, ChoiceFacts, UndoFacts
from console.links import services as links
from console.models import Plan, Step
from console.plans import kinds
from console.plans.draft import Draft
from console.plans.kinds import PlanKind, ReadBack


class _Counted:
    plan: Plan

    def context(self) -> dict[str, Any]:
        """Counts the memories whose links are mended apart from those that are moved or deleted."""
        counts = {}
        if self.plan.state == Plan.State.DRAFT:
            counts["to_change"] = mending.changes(self.plan).filter(state=Step.State.PENDING).count()
            counts["to_mend"] = mending.mends(self.plan).filter(state=Step.State.PENDING).count()
        return {**counts, "links_stage": links.STAGE, "may_break_links": mending.can_add(self.plan)}

    def outlasts_cancelling(self, step: Step) -> bool:
        return links.follows_a_cancel(step)


@kinds.register
class Prune(_Counted, PlanKind[ChoiceFacts]):
    name = PRUNE
    label = "Prune"
    template = "cleanup/prune_plan.html"
    keeps_replaced_heads = True

    def read_back(self, api: Reader) -> ReadBack:
        return read_back.after_prune(self.plan, self.facts, api)

    @property
    def plans_again(self) -> bool:
        return not read_back.is_unconfirmed(self.plan) and not self.plan.cancelled

    def plan_again(self) -> Draft:
        return retrying.prune_again(self.plan, self.facts)


@kinds.register
class Move(_Counted, PlanKind[ChoiceFacts]):
    name = MOVE
    label = "Move"
    template = "cleanup/move_plan.html"
    keeps_replaced_heads = True
    keeps_typed_text = True

    def read_back(self, api: Reader) -> ReadBack:
        unread = read_back.unread_at_preview(self.plan, self.facts)
        found = ReadBack([*unread, *read_back.out_of_place(self.plan, api)])
        return read_back.with_links(found, self.plan, api)

    @property
    def plans_again(self) -> bool:
        return not read_back.is_unconfirmed(self.plan)

    def plan_again(self) -> Draft:
        return retrying.move_again(self.plan, self.facts)


@kinds.register
class UndoPrune(_Counted, PlanKind[UndoFacts]):
    name = UNDO
    label = "Undo of a prune or move"
    template = "cleanup/undo_plan.html"

    def read_back(self, api: Reader) -> ReadBack:
        found = ReadBack(list(read_back.out_of_place(self.plan, api)))
        return read_back.with_links(found, self.plan, api)

    @property
    def plans_again(self) -> bool:
        return not read_back.is_unconfirmed(self.plan)

    def plan_again(self) -> Draft:
        retrying.catch_up(self.plan)
        return undo.undo_again(Plan.objects.get(id=self.facts["undoes"]))
