"""Finds what goes on from a part without repeating the name: rows, or the text that it introduces."""

from bisect import bisect_right
from dataclasses import replace

from console.text.structure import Part, PartKind
from console.text.structure.html import rows_spanned
from console.text.structure.tables import is_ditto

from .answer_keys import has_mention
from .introduced import introduced
from .others import subject_of
from .page import Page


def with_continuation(page: Page, part: Part) -> Part:
    """The part and what goes on from it, as one part. If nothing does, it is the part itself."""
    if part.kind == PartKind.ROW or (part.kind == PartKind.RECORD and part.is_entry):
        return _with_rows(page, part)
    chunks = introduced(page, part)
    return replace(part, end=chunks[-1].end) if chunks else part


def _with_rows(page: Page, part: Part) -> Part:
    column = _naming_column(page, part)
    if column is None or part.parent is None:
        return part
    siblings = part.parent.children
    spanned = _rows_named(page, part)
    rows = [part]
    for index in range(bisect_right(siblings, part.start, key=lambda each: each.start), len(siblings)):
        row = siblings[index]
        is_adjacent = row.is_entry or row.start == rows[-1].end
        is_spanned = len(rows) < spanned and _rows_named(page, row) == 1
        if not (is_spanned or (is_adjacent and _goes_on(page, part, row, column))):
            break
        rows.append(row)
    if len(rows) == 1:
        return part
    return replace(
        part,
        end=rows[-1].end,
        fields=[field for row in rows for field in row.fields],
        children=[cell for row in rows for cell in row.children],
    )


def _naming_column(page: Page, row: Part) -> int | None:
    for number, field in enumerate(row.fields):
        if has_mention(page, field[1:]):
            return number
    return None


def _rows_named(page: Page, row: Part) -> int:
    """In HTML, the cell with the name can span several rows."""
    column = _naming_column(page, row)
    if row.kind != PartKind.ROW or not row.children or column is None:
        return 1
    return rows_spanned(page.text, row.children[column].start)


def _goes_on(page: Page, first: Part, row: Part, column: int) -> bool:
    """A free slot such as `| 9:30 | | |` says nothing after the gap."""
    if row.kind != first.kind or len(row.fields) <= column:
        return False
    gap = row.fields[column]
    if gap.key != first.fields[column].key or not is_ditto(page.text, gap[1:]):
        return False
    later = row.fields[column + 1 :]
    return any(not is_ditto(page.text, field[1:]) for field in later) and not subject_of(page, row)
