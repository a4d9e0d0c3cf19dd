"""Find secrets, personal data, hidden characters and hints of prompt injection in text."""

from .engine import detect, find_addresses
from .hidden import decode_hidden
from .kinds import KINDS, PASSAGES, Hit
from .values import canonical, mask

# Raise this whenever a rule changes, so that stored findings are computed again.
RULES_VERSION: int = 5

__all__ = [
    "KINDS",
    "PASSAGES",
    "RULES_VERSION",
    "Hit",
    "canonical",
    "decode_hidden",
    "detect",
    "find_addresses",
    "mask",
]
