"""The one matcher behind search, erasure and highlighting. The rules are in docs/matching.md."""

from .matcher import Matcher, TermError, near_misses
from .queries import for_search
from .reading import search_form
from .rewriting import REPLACEMENT, drop_lines, erase
from .terms import for_erasure, for_pieces

__all__ = [
    "REPLACEMENT",
    "Matcher",
    "TermError",
    "drop_lines",
    "erase",
    "for_erasure",
    "for_pieces",
    "for_search",
    "near_misses",
    "search_form",
]
