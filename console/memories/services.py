"""What other features may use."""

from console.memories.planners import delete, edit, roll_back

__all__ = ["delete", "edit", "roll_back"]
