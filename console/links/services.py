"""What other features may use."""

from console.links.breaking import Breakage, breakage
from console.links.mending import STAGE, leftovers, mends_for, reversals, with_mends
from console.links.queries import urls_in

__all__ = ["STAGE", "Breakage", "breakage", "leftovers", "mends_for", "reversals", "urls_in", "with_mends"]
