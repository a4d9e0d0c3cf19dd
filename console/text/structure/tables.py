"""Finds the cells of CSV files and Markdown tables."""

import re

from .parts import Span, trimmed

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_PIPE = re.compile(r"(?<!\\)\|")
_SAMPLE = 20_000
_SAMPLE_LINES = 5
_RULER_CELL = re.compile(r":?-+:?")
_DITTO = re.compile(
    r"""(?:[\s"'“”„″〃^↑↳.…*_()–—-]|&nbsp;)*+"""
    r"""(?:(?:null|ditt?o|do|dto|same|(?:same )?as above|s\. ?o|wie oben|cont(?:['’]?d|inued)?)[.*_)]*)?""",
    re.IGNORECASE,
)


def csv_rows(text: str, start: int, end: int) -> list[list[Span]]:
    """Each row's cells, with their quotes. Blank lines are no rows."""
    delimiter = re.escape(_delimiter(text[start : min(start + _SAMPLE, end)]))
    cell = re.compile(rf"((?:{_QUOTED.pattern})?[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|\Z)")
    rows = []
    row: list[Span] = []
    for found in cell.finditer(text, start, end):
        row.append(found.span(1))
        if not found[2].strip("\r\n"):
            if len(row) > 1 or found[1]:
                rows.append(row)
            row = []
    return rows


def _delimiter(sample: str) -> str:
    """The one that the first line has most of, unless only another is as frequent in every line."""
    first, *rest = _QUOTED.sub("", sample).splitlines() or [""]
    rest = [line for line in rest[:_SAMPLE_LINES] if line]

    def merit(mark: str) -> tuple[bool, int]:
        count = first.count(mark)
        return count > 0 and all(line.count(mark) == count for line in rest), count

    return max(",;\t|", key=merit)


def unquoted(text: str, cell: Span) -> Span:
    start, end = cell
    if _QUOTED.fullmatch(text, start, end):
        return start + 1, end - 1
    return cell


def pipes(text: str, start: int, end: int) -> list[int]:
    return [pipe.start() for pipe in _PIPE.finditer(text, start, end)]


def markdown_cells(text: str, start: int, end: int) -> list[Span]:
    """The cells of one line, without the spaces around them."""
    start, end = trimmed(text, start, end)
    borders = pipes(text, start, end)
    if not borders:
        return []
    if borders[0] != start:
        borders.insert(0, start - 1)
    if borders[-1] != end - 1:
        borders.append(end)
    return [trimmed(text, left + 1, right) for left, right in zip(borders, borders[1:], strict=False)]


def is_ditto(text: str, cell: Span) -> bool:
    """Whether a cell is empty, or only points to the one above."""
    return _DITTO.fullmatch(text, *cell) is not None


def is_ruler(text: str, start: int, end: int) -> bool:
    """Whether this is the line under a table's header."""
    cells = markdown_cells(text, start, end)
    return bool(cells) and all(_RULER_CELL.fullmatch(text, *cell) for cell in cells)
