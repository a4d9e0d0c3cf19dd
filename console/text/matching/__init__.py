"""The one matcher behind search, erasure and highlighting. The rules are in docs/matching.md."""

from .escapes import Layer, json_letters
from .hidden import exact_term
from .matcher import Matcher, TermError, near_misses
from .queries import for_search, split_at_or
from .reading import search_form, search_form_and_symbols, search_symbols
from .rewriting import REPLACEMENT, drop_lines, erase
from .terms import Term, TermList, for_erasure, for_pieces, read_terms

__all__ = [
    "Layer",
    "json_letters",
    "REPLACEMENT",
    "Matcher",
    "Term",
    "TermError",
    "TermList",
    "drop_lines",
    "erase",
    "exact_term",
    "for_erasure",
    "for_pieces",
    "for_search",
    "near_misses",
    "read_terms",
    "search_form",
    "search_form_and_symbols",
    "search_symbols",
    "split_at_or",
]
