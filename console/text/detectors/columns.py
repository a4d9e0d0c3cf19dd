"""Values in a column of a Markdown table or of CSV, known by the column's heading."""

import re
from collections.abc import Callable

from .rules import Span

# A heading is a whole cell. It follows a separator or starts its line.
HEADING_START = r"""(?m:^|[|,;\t])[ *"]{0,4}"""
HEADING_END = r"""(?m:(?: \([^()\n]{1,16}\))?[ *".]{0,40}(?:[|,;\t\r]|$))"""

_LONGEST_ROW = 1000
# Giving up soon keeps the time linear when every row looks like a heading.
_MOST_ROWS_WITHOUT_A_VALUE = 6
_CELLS = {
    "|": re.compile(r"([^|]*+)(?:\||\Z)"),
    "\t": re.compile(r"([^\t]*+)(?:\t|\Z)"),
    ";": re.compile(r'("[^"]*+"|[^;]*+)(?:;|\Z)'),
    ",": re.compile(r'("[^"]*+"|[^,]*+)(?:,|\Z)'),
}
_PADDING = re.compile(r'[ *`"]*')


def read_column(text: str, heading: int, read_value: Callable[[str, int], Span | None]) -> list[Span]:
    """The values that start the cells below the heading at offset `heading`."""
    row_start = text.rfind("\n", max(0, heading - _LONGEST_ROW), heading) + 1
    row_end = _row_end(text, row_start)
    separator = next((mark for mark in _CELLS if mark in text[row_start:row_end]), None)
    if separator is None or row_end < heading:
        return []
    column = text.count(separator, row_start, heading)
    values = []
    misses = 0
    while misses < _MOST_ROWS_WITHOUT_A_VALUE and text.startswith("\n", row_end):
        row_start = row_end + 1
        row_end = _row_end(text, row_start)
        if text.find(separator, row_start, row_end) < 0:
            break
        cell = _cell(text, (row_start, row_end), separator, column)
        value = read_value(text, cell[0]) if cell else None
        if cell and value and value[1] <= cell[1]:
            values.append(value)
            misses = 0
        else:
            misses += 1
    return values


def _row_end(text: str, row_start: int) -> int:
    limit = min(len(text), row_start + _LONGEST_ROW)
    line_break = text.find("\n", row_start, limit)
    return limit if line_break < 0 else line_break


def _cell(text: str, row: Span, separator: str, column: int) -> Span | None:
    """A row's cell, without the padding at its start."""
    for index, cell in enumerate(_CELLS[separator].finditer(text, *row)):
        if index == column:
            padding = _PADDING.match(text, cell.start(), cell.end(1))
            assert padding
            return padding.end(), cell.end(1)
    return None
