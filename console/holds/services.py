"""What other features may ask about legal holds."""

from console.holds.coverage import Held, current
from console.holds.guard import LEGAL_HOLD
from console.holds.placing import on_release

__all__ = ["LEGAL_HOLD", "Held", "current", "on_release"]
