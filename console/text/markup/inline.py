"""Escapes a stretch of text, with its marks and its hidden characters shown."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import islice, pairwise
from typing import NamedTuple

from console.text.visible import code_point, decode_tags, hidden_runs, plain, with_stand_ins

# These keep a page small enough for a browser. Later hidden characters show as U+FFFD.
MAX_CHIPS = 2_000
MAX_MARKS = 5_000

Span = tuple[int, int]
# Gives the HTML for a range of one text, with every element closed.
Painter = Callable[[int, int], str]


class Mark(NamedTuple):
    """A highlight, in character offsets."""

    start: int
    end: int
    kind: str = "hit"
    label: str = ""


def inline_html(text: str, marks: Iterable[Mark] = ()) -> str:
    return with_visible_cr(painter(text, marks)(0, len(text)))


def painter(text: str, marks: Iterable[Mark] = ()) -> Painter:
    inner = chip_painter(text, escape)
    flat = _flattened(marks)

    def marked(index: int, start: int, end: int) -> str:
        mark = flat[index]
        title = f' title="{escape(plain(mark.label))}"' if mark.label else ""
        return f'<mark class="mark-{escape(plain(mark.kind))}"{title}>{inner(start, end)}</mark>'

    return layer([(mark.start, mark.end) for mark in flat], inside=marked, outside=inner)


def chip_painter(text: str, encode: Callable[[str], str]) -> Painter:
    """Paints each run of hidden characters as a small label, and the rest through `encode`."""
    runs = list(islice(hidden_runs(text), MAX_CHIPS))
    shown = with_stand_ins(text) if len(runs) == MAX_CHIPS else text
    return layer(
        runs,
        inside=lambda _, start, end: _chip(text[start:end]),
        outside=lambda start, end: encode(shown[start:end]),
    )


def layer(spans: Sequence[Span], *, inside: Callable[[int, int, int], str], outside: Painter) -> Painter:
    """Paints with `inside(index, start, end)` within the ordered, disjoint spans, else with `outside`."""
    if not spans:
        return outside
    ends = [end for _, end in spans]

    def paint(start: int, end: int) -> str:
        parts = []
        index = bisect_right(ends, start)
        while start < end and index < len(spans) and spans[index][0] < end:
            first = max(spans[index][0], start)
            last = min(ends[index], end)
            if start < first:
                parts.append(outside(start, first))
            parts.append(inside(index, first, last))
            start = last
            index = index + 1
        if start < end:
            parts.append(outside(start, end))
        return "".join(parts)

    return paint


def with_visible_cr(html: str) -> str:
    """Shows each CR as a symbol, since an HTML parser would turn it into a plain line break."""
    return html.replace("\r\n", "␍␊\n").replace("\r", "␍\n")


def _flattened(marks: Iterable[Mark]) -> list[Mark]:
    """Disjoint marks in order. Where two overlap, the one that starts later shows."""
    ordered = sorted((mark for mark in marks if mark.start < mark.end), key=lambda m: (m.start, -m.end))
    waiting = ordered[:MAX_MARKS][::-1]
    cuts = sorted({place for mark in waiting for place in (mark.start, mark.end)})
    begun: list[Mark] = []
    flat = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1].start == start:
            begun.append(waiting.pop())
        while begun and begun[-1].end <= start:
            begun.pop()
        if begun:
            flat.append(Mark(start, end, begun[-1].kind, begun[-1].label))
    return flat


def _chip(run: str) -> str:
    if len(run) == 1:
        label = code_point(run)
        title = unicodedata.name(run, "control character").capitalize()
    else:
        label = f"{len(run):,} hidden characters"
        title = " ".join(map(code_point, run[:8]))
        if len(run) > 8:
            title += " …"
    if message := decode_tags(run):
        title = f"Hidden text: {message}"
    return f'<span class="invisible" data-label="{label}" title="{escape(title)}"></span>'
