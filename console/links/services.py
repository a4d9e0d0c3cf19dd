"""What other features may use."""

from console.links.breaking import Breakage, breakage, catch_up
from console.links.index import READ_FOR_A_PAGE
from console.links.mending import STAGE, follows_a_cancel, mends_for, read_back, reversals, with_mends
from console.links.queries import urls_in

__all__ = [
    "READ_FOR_A_PAGE",
    "STAGE",
    "Breakage",
    "breakage",
    "catch_up",
    "follows_a_cancel",
    "mends_for",
    "read_back",
    "reversals",
    "urls_in",
    "with_mends",
]
