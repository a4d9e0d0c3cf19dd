"""Finds the cells of CSV files and Markdown tables."""

import re

from .parts import Span, line_end, trimmed

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_PIPE = re.compile(r"(?<!\\)\|")
_RULER_CELL = re.compile(r":?-+:?")


def csv_rows(text: str, start: int, end: int) -> list[list[Span]]:
    """Each row's cells, with their quotes. Blank lines are no rows."""
    first_line = _QUOTED.sub("", text[start : min(line_end(text, start), end)])
    delimiter = re.escape(max(",;\t|", key=first_line.count))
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


def is_ruler(text: str, start: int, end: int) -> bool:
    """Whether this is the line under a table's header."""
    cells = markdown_cells(text, start, end)
    return bool(cells) and all(_RULER_CELL.fullmatch(text, *cell) for cell in cells)
