"""What other features may ask of the watch. A case here is always the first one, never a follow-up."""

from console.watch.checking import ACTOR, check_new, clear, on_reappearance
from console.watch.containers import key_problem
from console.watch.lifetime import (
    begin,
    can_change,
    describe,
    is_active,
    is_reappeared,
    reappeared_ids,
    set_days,
)
from console.watch.recalling import look_for, recall, recognises

__all__ = [
    "ACTOR",
    "begin",
    "can_change",
    "check_new",
    "clear",
    "describe",
    "is_active",
    "is_reappeared",
    "key_problem",
    "look_for",
    "on_reappearance",
    "reappeared_ids",
    "recall",
    "recognises",
    "set_days",
]
