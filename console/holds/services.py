"""What other features may ask about legal holds."""

from console.holds.coverage import current, named, on_session, references
from console.holds.placing import on_release

__all__ = ["current", "named", "on_release", "on_session", "references"]
