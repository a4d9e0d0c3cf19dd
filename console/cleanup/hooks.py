"""What this feature registers with the core."""

from typing import Any

from console.plans import kinds
from console.plans.kinds import PlanKind


@kinds.register
class Prune(PlanKind[dict[str, Any]]):
    name = "prune"
    label = "Prune"
    template = "cleanup/prune_plan.html"


@kinds.register
class Move(PlanKind[dict[str, Any]]):
    name = "move"
    label = "Move"
    template = "cleanup/move_plan.html"
    keeps_replaced_heads = True


@kinds.register
class UndoPrune(PlanKind[dict[str, Any]]):
    name = "undo_prune"
    label = "Undo of a prune or move"
    template = "cleanup/undo_plan.html"
