"""Replaces spans in Markdown, leaving the delimiters whose partners lie outside them."""

import re
from collections.abc import Iterator

from .parts import Edit, Span, line_end, line_start, lines, merged, trimmed
from .tables import is_ruler, pipes

_REACH = 500
_MARKUP = re.compile(r"[*_~`\[\]()|<>\r\n]")
_PAIRS = [
    re.compile(pattern)
    for pattern in (
        r"(\*\*)(?=\S).+?(?<=\S)(\*\*)(?!\*)",
        r"(?<!\*)(?:\*\*)?(\*)(?![\s*]).+?(?<![\s*])(\*)",
        r"(?<!\w)(_{1,3})(?![\s_]).+?(?<![\s_])(\1)(?!\w)",
        r"(~~)(?=\S).+?(?<=\S)(~~)",
        r"(?<!`)(`+)[^`\n]+(\1)",
        r"(\[)[^\[\]\n]*(\]\()(?:[^()\n]|\([^()\n]*\))*(\))",
        r"(\[\[?)[^\[\]\n]*(\]\]?)",
        r"(<([a-z]+)\b[^<>\n]*>).*?(</\2>)",
    )
]
_NEW_BLOCK = re.compile(r"[ \t]*(?:\r\n?|\n)[ \t]*(?:(?:[-*+]|[0-9]{1,3}[.)]|#{1,6})[ \t]+|(?:>[ \t]?)+)")


def prose_edits(text: str, spans: list[Span], marker: str) -> list[Edit]:
    return [Edit(*piece, marker) for span in spans for piece in _pieces(text, *span)]


def _pieces(text: str, start: int, end: int) -> list[Span]:
    """The span, divided around what has to stay."""
    if not _MARKUP.search(text, start, end):
        return [(start, end)]
    kept = [*_lone_delimiters(text, start, end), *_cell_borders(text, start, end)]
    kept += [found.span() for found in _NEW_BLOCK.finditer(text, start, end)]
    if not kept:
        return [(start, end)]
    kept = merged(kept)
    starts = [start, *(last for _, last in kept)]
    ends = [*(first for first, _ in kept), end]
    pieces = [trimmed(text, *piece) for piece in zip(starts, ends, strict=True)]
    return [piece for piece in pieces if any(map(str.isalnum, text[slice(*piece)]))] or [(start, end)]


def _lone_delimiters(text: str, start: int, end: int) -> Iterator[Span]:
    first = max(line_start(text, start), start - _REACH)
    last = min(line_end(text, end - 1), end + _REACH)
    for pattern in _PAIRS:
        for found in pattern.finditer(text, first, last):
            delimiters = [found.span(group) for group in range(1, pattern.groups + 1)]
            inside = [span for span in delimiters if span[0] < end and start < span[1]]
            if len(inside) < len(delimiters):
                yield from ((max(left, start), min(right, end)) for left, right in inside)


def _cell_borders(text: str, start: int, end: int) -> Iterator[Span]:
    if "|" not in text[start:end]:
        return
    for line in lines(text, line_start(text, start), line_end(text, end - 1)):
        if _is_table_row(text, *line):
            yield from ((pipe, pipe + 1) for pipe in pipes(text, *line) if start <= pipe < end)
            ending = (trimmed(text, *line)[1], line[1])
            if start <= ending[0] and ending[1] <= end:
                yield ending


def _is_table_row(text: str, start: int, end: int) -> bool:
    """Without a border at its start, a row is known by a ruler or a line with as many cells beside it."""
    if text[start:end].lstrip().startswith("|") or is_ruler(text, end, line_end(text, end)):
        return True
    above = (line_start(text, max(start - 2, 0)), start)
    borders = len(pipes(text, start, end))
    return borders > 0 and (is_ruler(text, *above) or len(pipes(text, *above)) == borders)
