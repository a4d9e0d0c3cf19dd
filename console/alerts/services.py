"""How other features raise an alert."""

from console.alerts.kinds import Kind
from console.alerts.raising import add, raise_alert

__all__ = ["Kind", "add", "raise_alert"]
