"""CSV in which every cell stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable, Iterator

from console.text.visible import plain

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def lines(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, without which Excel guesses another encoding."""
    yield "\ufeff".encode()
    for row in rows:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_cell, row))
        yield line.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    text = plain(str(value))
    if text.lstrip().startswith(_FORMULA_STARTS):
        return f"'{text}"
    return text
