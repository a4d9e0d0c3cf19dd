"""Finds the person's cells in a table that has a column for each person."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import lines, trimmed
from console.text.structure.tables import is_ruler, markdown_cells, unquoted

from . import words
from .details import looks_like_name
from .dossier import Claim, Verdict
from .headings import names_only_them
from .hits import DIFFERENT, NAME_FORMS, UNIQUE, Hit
from .page import Page
from .source import Source
from .words import label_kind, letters

_MAYBE_MORE = "the column with their name may hold more than them"
_MAYBE_A_ROW = "the table's first row may be about them"


class Table(NamedTuple):
    start: int
    end: int
    rows: list[list[Span]]
    # Lists of one length under several keys need not belong together.
    is_certain: bool = True

    def cell_at(self, position: int) -> tuple[int, int] | None:
        row = bisect_right(self.rows, position, key=lambda cells: cells[0][0]) - 1
        for number, (start, end) in enumerate(self.rows[row]):
            if start <= position < end:
                return row, number
        return None

    def column(self, number: int) -> list[Span]:
        return [row[number] for row in self.rows if number < len(row)]


class Column(NamedTuple):
    """`hits` are the matches in the cell that says whose it is."""

    table: Table
    number: int
    cells: list[Span]
    hits: list[Hit]
    doubt: str


def table_at(source: Source, position: int) -> Table | None:
    tables = source.remember("tables", lambda: [each for each in _tables(source) if len(each.rows) > 1])
    return next((table for table in tables if table.start <= position < table.end), None)


def _table(rows: list[list[Span]], *, is_certain: bool = True) -> Table:
    return Table(rows[0][0][0], rows[-1][-1][1], rows, is_certain)


def _tables(source: Source) -> Iterator[Table]:
    text = source.text
    regions = source.outline.regions
    for region in regions:
        if region.rows:
            yield _table([[trimmed(text, *unquoted(text, cell)) for cell in row] for row in region.rows])
    if any(region.roots for region in regions):
        yield from filter(None, map(_of_lists, source.outline.root.walk()))
    if "|" in text and source.label is None and all(region.placing != "file" for region in regions):
        yield from _markdown_tables(text)


def _markdown_tables(text: str) -> Iterator[Table]:
    rows: list[list[Span]] = []
    for line in [*lines(text, 0, len(text)), (len(text), len(text))]:
        cells = markdown_cells(text, *line)
        if cells and not is_ruler(text, *line):
            rows.append(cells)
        elif rows and not cells:
            yield _table(rows)
            rows = []


def _of_lists(holder: Part) -> Table | None:
    """A list of lists, or a record whose lists have one length."""
    lists = [part for part in holder.children if part.kind in (PartKind.LIST, PartKind.ROW)]
    rows = [
        [each.inside for each in part.children if each.kind == PartKind.VALUE and each.inside]
        for part in lists
    ]
    if len(rows) < 2 or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return None
    if holder.kind == PartKind.RECORD:
        return _table([[part.head, *row] for part, row in zip(lists, rows, strict=True)], is_certain=False)
    return _table(rows)


def column_of(page: Page, hit: Hit) -> Column | None:
    """The column that a match stands in, if one of its cells makes it theirs."""
    table = table_at(page.source, hit.start)
    cell = table.cell_at(hit.start) if table else None
    if table is None or cell is None:
        return None
    number = cell[1]
    column = page.remember(("column", table.start, number), lambda: _column(page, table, number))
    return column if column and any(start <= hit.start < end for start, end in column.cells) else None


def may_name_a_column(page: Page, position: int) -> bool:
    table = table_at(page.source, position)
    cell = table.cell_at(position) if table else None
    if table is None or cell is None:
        return False
    return cell[0] == 0 or bool(_label_kind(page, table.rows[cell[0]][0]))


def _column(page: Page, table: Table, number: int) -> Column | None:
    cells = table.column(number)
    for index, row in enumerate(table.rows):
        if number >= len(row) or not page.within(row[number]):
            continue
        is_header = index == 0 and table.is_certain
        if not is_header and not (number and _is_naming_label(page, table, row[0])):
            continue
        hits = names_only_them(page, row[number]).hits
        if not hits:
            continue
        rest = [cell for cell in cells if cell != row[number] and cell[0] < cell[1]]
        beside = [cell for cell in row[bool(number) :] if cell != row[number] and cell[0] < cell[1]]
        peers = [cell for cell in beside if _is_a_peer(page, cell, hits[0])]
        is_a_row = any(part.kind == PartKind.ROW for part in page.source.places(hits[0].start))
        if sum(_is_another(page, cell) for cell in rest) * 2 > len(rest):
            # The people are one below the other, and the first of them may have been taken for the header.
            return Column(table, number, row, hits, _MAYBE_A_ROW) if is_header and not is_a_row else None
        if not peers and (is_a_row or not is_header):
            return None
        is_plain = bool(peers) and peers == beside and table.is_certain
        is_plain = is_plain and not any(_holds_another(page, cell) for cell in rest)
        if not is_header and table.is_certain and cells[0] != row[number] and not page.within(cells[0]):
            # A header such as `Customer 2` belongs to the table.
            cells = cells[1:]
        return Column(table, number, cells, hits, "" if is_plain else _MAYBE_MORE)
    return None


def _label_kind(page: Page, cell: Span) -> str:
    label = page.text[slice(*cell)]
    if letters(label) in ("id", "ids"):
        return "id"
    return label_kind(label) or label_kind(label.removesuffix("s"))


def _is_naming_label(page: Page, table: Table, cell: Span) -> bool:
    """A label stands once. A word that other rows begin with too is a value."""
    if _label_kind(page, cell) not in ("name", "id", "email"):
        return False
    label = page.text[slice(*cell)]
    return sum(page.text[slice(*row[0])] == label for row in table.rows) == 1


def _is_a_peer(page: Page, cell: Span, hit: Hit) -> bool:
    """Whether a cell names somebody in the way that a match does: by name, or by an identifier."""
    if hit.kind not in NAME_FORMS:
        return any(detail.kind == hit.kind and page.is_foreign(detail) for detail in page.details(cell))
    if page.within(cell):
        return page.within(cell)[0].kind in NAME_FORMS
    return _is_another(page, cell) and not any(detail.start == cell[0] for detail in page.details(cell))


def _is_another(page: Page, cell: Span) -> bool:
    if page.within(cell):
        return False
    text = page.text[slice(*cell)].strip("*_ ").partition(" (")[0]
    is_given_name = text[:1].isupper() and letters(text) in words.PLAIN_GIVEN_NAMES
    is_identifier = any(detail.kind in ("id", "email") for detail in page.details(cell))
    return is_given_name or is_identifier or looks_like_name(text)


def _holds_another(page: Page, cell: Span) -> bool:
    return bool(page.other_names(cell)) or any(map(page.is_foreign, page.details(cell)))


def identity_of(page: Page, column: Column) -> Claim | None:
    """What the identifiers in a column say about whose it is, if anything."""
    anchors = {hit.kind for cell in column.cells for hit in page.within(cell) if hit.is_anchored} & UNIQUE
    foreign = {
        detail.kind
        for row in column.table.rows
        if column.number < len(row) and row[column.number] in column.cells
        for detail in page.details(row[column.number])
        if page.is_foreign(detail) and _label_kind(page, row[0]) == detail.kind
    }
    if anchors and (not foreign or "id" in anchors):
        return Claim(Verdict.SURE, "it holds an identifier of theirs")
    if foreign and not anchors:
        return Claim(Verdict.OTHER, f"it has {DIFFERENT[max(foreign)]}")
    return None
