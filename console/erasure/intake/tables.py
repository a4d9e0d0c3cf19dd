"""Turns a saved or pasted list into its headings and its rows of cells."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from console.erasure.intake import headings, workbooks
from console.plans.draft import Invalid

MOST_ROWS = 5000
MOST_BYTES = 8 * 2**20

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 10
_SAMPLE_CHARACTERS = 200_000
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_A_HEADING = re.compile(r"@|[0-9]{3}")
# An empty row, a rule, or the fence around a list that was copied from a chat.
_NOTHING = re.compile(r"[\s:=-]*|```\w*")
_TOO_LARGE = f"The list is larger than {MOST_BYTES // 2**20} MiB. Split it up."


@dataclass(frozen=True)
class Line:
    # As a spreadsheet numbers it.
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    # Empty strings, if the list has no headings.
    headings: list[str]
    lines: list[Line]
    notes: list[str]


def text_of(data: bytes) -> tuple[str, list[str]]:
    """A file as CSV text, and what of it was not read."""
    if len(data) > MOST_BYTES:
        raise Invalid(_TOO_LARGE)
    if data.startswith(_ZIP):
        return _from_workbook(data)
    if data.startswith(_OLD_OFFICE):
        raise Invalid("This is an .xls file, or has a password. Save it as .xlsx without one.")
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Invalid(
            "Names could be misread from this file, as it is not UTF-8 text. "
            "Save it as .xlsx or “CSV UTF-8”, or paste its rows."
        )
    return text, []


def _from_workbook(data: bytes) -> tuple[str, list[str]]:
    """Takes the first sheet that has headings."""
    filled = {
        number: rows for number, rows in enumerate(workbooks.sheets(data), start=1) if any(map(any, rows))
    }
    if not filled:
        raise Invalid("The workbook is empty.")
    chosen = max(filled, key=lambda number: _find_headings(_top(_lines(iter(filled[number]))))[0] > 1)
    text = io.StringIO()
    csv.writer(text).writerows(filled[chosen])
    notes = [f"Only sheet {chosen} was read, not sheet {number}." for number in filled if number != chosen]
    return text.getvalue(), notes


def parse(text: str) -> Table:
    if len(text) > MOST_BYTES:
        raise Invalid(_TOO_LARGE)
    text = text.removeprefix("\ufeff")
    lines = _lines(_rows(text, _delimiter(text.lstrip()[:_SAMPLE_CHARACTERS]), strict=True))
    found = list(itertools.islice(lines, _TITLE_ROWS + MOST_ROWS + 1))
    if not found:
        raise Invalid("The list is empty.")
    known, index = _find_headings(found[:_TITLE_ROWS])
    header = found[index]
    if known < 2 and any(map(_NOT_A_HEADING.search, header.cells)):
        table = Table([""] * max(len(line.cells) for line in found), found, [])
    else:
        # Lists that were joined repeat their headings.
        below = [line for line in found[index + 1 :] if line.cells != header.cells]
        notes = [
            f"Row {line.number} is above the headings, and was taken for a title." for line in found[:index]
        ]
        table = Table(header.cells, below, notes)
    if len(table.lines) > MOST_ROWS or next(lines, None):
        raise Invalid(f"The list has more than {MOST_ROWS:,} requests. Split it up.")
    if len(table.headings) > workbooks.MOST_COLUMNS:
        raise Invalid(f"The list has more than {workbooks.MOST_COLUMNS} columns. Keep those that you need.")
    if not table.lines:
        raise Invalid("The list has no request below its headings.")
    return table


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    """Read leniently, a quotation mark that is never closed would swallow the rows below it."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    rows_read = 0
    try:
        for cells in reader:
            rows_read += 1
            yield cells
    except csv.Error:
        if strict:
            raise Invalid(
                f"Row {rows_read + 1} has a quotation mark that is not closed where its cell ends, or a cell "
                "that is too long."
            ) from None


def _lines(rows: Iterator[list[str]]) -> Iterator[Line]:
    for number, cells in enumerate(rows, start=1):
        if not _NOTHING.fullmatch("".join(cells)):
            yield Line(number, [cell.strip() for cell in cells])


def _top(lines: Iterator[Line]) -> list[Line]:
    return list(itertools.islice(lines, _TITLE_ROWS))


def _delimiter(text: str) -> str:
    """The one that reveals the most headings. `csv.Sniffer` is misled by a title above them."""

    def merit(delimiter: str) -> tuple[int, int]:
        top = _top(_lines(_rows(text, delimiter, strict=False)))
        return _find_headings(top)[0], sum(len(line.cells) for line in top)

    return max(_DELIMITERS, key=merit)


def _find_headings(top: list[Line]) -> tuple[int, int]:
    """How many headings are known in the likeliest row, and its index. A title has fewer cells."""
    merits = []
    for line in top:
        cells = line.cells[: workbooks.MOST_COLUMNS]
        known = headings.count_known(cells)
        merits.append((known if known > 1 else 0, len(list(filter(None, cells))) > 1))
    if not merits:
        return 0, 0
    return max(merits)[0], merits.index(max(merits))
