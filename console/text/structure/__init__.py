"""Changes a memory's text so that what is left still works: data and Markdown keep their form."""

from .erasing import drop_lines, erase, fit
from .outline import Outline, outline
from .parts import Field, Part, PartKind, Span
from .regions import front_matter, parse_problem
from .rewriting import rewrite

__all__ = [
    "Field",
    "Outline",
    "Part",
    "PartKind",
    "Span",
    "drop_lines",
    "erase",
    "fit",
    "front_matter",
    "outline",
    "parse_problem",
    "rewrite",
]
