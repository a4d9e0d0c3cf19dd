"""What this feature registers with the core."""

from typing import Any

from console.plans import kinds
from console.plans.kinds import PlanKind


@kinds.register
class Import(PlanKind[dict[str, Any]]):
    name = "import"
    label = "Import"
    template = "transfer/import_plan.html"
