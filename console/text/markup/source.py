"""A text as numbered lines, whole or in snippets."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from console.text.markup.inline import MAX_MARKS, Mark, inline_html, painter
from console.text.markup.rows import GROUP_SIZE, MAX_ROWS, Rows
from console.text.tokens import body, offsets, split_lines

_SNIPPET_LENGTH = 160


def source_html(text: str, marks: Iterable[Mark] = (), gutter: Sequence[str] | None = None) -> str:
    """Rows with ids L1, L2 and so on. `gutter` holds trusted HTML to put beside each line."""
    marks = sorted(marks)
    lines = split_lines(text)
    starts = offsets(lines)
    rows = Rows(lines, starts, painter(text, marks))
    parts = []
    for first, stop in pairwise([*_row_starts(starts, marks, gutter or ()), len(lines)]):
        if gutter is not None:
            note = gutter[first] if first < len(gutter) else ""
            parts.append(f'<div class="gutter">{note}</div>')
        parts.append(rows.html(first, stop, f'class="line" id="L{first + 1}"'))
    classes = "source" if gutter is None else "source with-gutter"
    return f'<div class="{classes}">{"".join(parts)}</div>'


def snippets_html(text: str, marks: Iterable[Mark], limit: int = 3) -> list[tuple[int, str]]:
    """A line number and a short window of that line, for the first marks. Close marks share one."""
    marks = sorted(m for m in marks if 0 <= m.start < min(m.end, len(text)))
    lines = split_lines(text)
    starts = offsets(lines)
    snippets: list[tuple[int, str]] = []
    shown_to = 0
    for mark in marks:
        if len(snippets) >= limit:
            break
        if mark.start >= shown_to:
            index = bisect_right(starts, mark.start) - 1
            line_start = starts[index]
            line_end = starts[index] + len(body(lines[index]))
            start, end = _window(mark, line_start, line_end)
            inside = [m._replace(start=m.start - start, end=m.end - start) for m in marks if m.start < end]
            html = inline_html(text[start:end], [m for m in inside if m.end > 0])
            if start > line_start:
                html = f"…{html}"
            if end < line_end:
                html = f"{html}…"
                shown_to = end
            else:
                shown_to = starts[index + 1]
            snippets.append((index + 1, html))
    return snippets


def _row_starts(starts: Sequence[int], marks: Sequence[Mark], gutter: Sequence[str]) -> list[int]:
    """The lines that start a row. Past MAX_ROWS lines share rows, unless marked or noted in the gutter."""
    count = len(starts) - 1
    firsts = {*range(min(count, MAX_ROWS)), *range(MAX_ROWS, count, GROUP_SIZE)}
    firsts.update(bisect_right(starts, mark.start) - 1 for mark in marks[:MAX_MARKS])
    firsts.update(at for at in range(MAX_ROWS, len(gutter)) if gutter[at] not in ("", gutter[at - 1]))
    return sorted(first for first in firsts if 0 <= first < count)


def _window(mark: Mark, line_start: int, line_end: int) -> tuple[int, int]:
    lead = max(_SNIPPET_LENGTH - (mark.end - mark.start), 0) // 2
    start = max(line_start, min(mark.start - lead, line_end - _SNIPPET_LENGTH))
    return start, min(line_end, start + _SNIPPET_LENGTH)
