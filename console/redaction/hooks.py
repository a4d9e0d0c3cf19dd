"""What this feature registers with the core."""

from typing import Any

from console.models import Role, Step
from console.plans import kinds
from console.plans.kinds import PlanKind


@kinds.register
class Redact(PlanKind[dict[str, Any]]):
    name = "redact"
    label = "Redaction"
    template = "redaction/plan.html"
    role = Role.COMPLIANCE

    def opening_step(self) -> Step | None:
        first = self.plan.steps.earliest("id")
        return None if first.action == Step.Action.REDACT else first
