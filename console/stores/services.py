"""What other features may use."""

from console.stores.planners import Fields, changes

__all__ = ["Fields", "changes"]
