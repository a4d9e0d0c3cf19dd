"""What other features may ask about legal holds."""

from console.holds.coverage import Held, current, named, on_session, references
from console.holds.placing import on_release

__all__ = ["Held", "current", "named", "on_release", "on_session", "references"]
