"""How other features raise an alert."""

from console.alerts.kinds import Kind
from console.alerts.raising import forget, raise_alert

__all__ = ["Kind", "forget", "raise_alert"]
