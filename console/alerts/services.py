"""How other features raise an alert."""

from console.alerts.kinds import Kind
from console.alerts.raising import add, forget, raise_alert

__all__ = ["Kind", "add", "forget", "raise_alert"]
