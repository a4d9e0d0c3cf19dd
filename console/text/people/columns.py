"""Finds the person's cells in a table that has a column for each person."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from console.text.structure import PartKind, Span

from . import words
from .details import looks_like_name
from .dossier import Claim, Verdict
from .headings import names_only_them
from .hits import DIFFERENT, NAME_FORMS, UNIQUE, Hit
from .page import Page
from .tables import Table, table_at
from .words import label_kind, letters

_MAYBE_MORE = "the column with their name may hold more than them"
_MAYBE_A_ROW = "the table's first row may be about them"


class Column(NamedTuple):
    """`hits` are the matches in the cell that says whose it is."""

    table: Table
    number: int
    cells: list[Span]
    hits: list[Hit]
    doubt: str


def column_of(page: Page, hit: Hit) -> Column | None:
    """The column that a match stands in, if one of its cells makes it theirs."""
    table = table_at(page.source, hit.start)
    cell = table.cell_at(hit.start) if table else None
    if table is None or cell is None:
        return None
    number = cell[1]
    column = page.remember(("column", table, number), lambda: _column(page, table, number))
    if column is None:
        return None
    index = bisect_right(column.cells, hit.start, key=lambda cell: cell[0])
    return column if index and hit.start < column.cells[index - 1][1] else None


def may_name_a_column(page: Page, position: int) -> bool:
    table = table_at(page.source, position)
    cell = table.cell_at(position) if table else None
    if table is None or cell is None:
        return False
    return cell[0] == 0 or bool(_label_kind(page, table.rows[cell[0]][0]))


def _column(page: Page, table: Table, number: int) -> Column | None:
    for row in table.rows_with(number):
        if not page.within(row[number]):
            continue
        is_header = row is table.rows[0] and table.is_certain
        if is_header or (number and _is_naming_label(page, table, row[0])):
            hits = names_only_them(page, row[number]).hits
            if hits:
                return _named_by(page, table, row, number, hits)
    return None


def _named_by(page: Page, table: Table, row: list[Span], number: int, hits: list[Hit]) -> Column | None:
    """The column whose cell in `row` names them, unless the table has its people in rows."""
    cells = table.column(number)
    is_header = row is table.rows[0] and table.is_certain
    is_a_row = any(part.kind == PartKind.ROW for part in page.source.places(hits[0].start))
    rest = [cell for cell in cells if cell != row[number] and cell[0] < cell[1]]
    if sum(_is_another(page, cell) for cell in rest) * 2 > len(rest):
        # The people are one below the other, and the first of them may have been taken for the header.
        if is_header and not is_a_row:
            return Column(table, number, row, hits, _MAYBE_A_ROW)
        return None
    peers, others = page.remember(("peers", row[0], hits[0].kind), lambda: _peers(page, row, hits[0]))
    has_peers = any(cell != row[number] for cell in peers)
    if not has_peers and (is_a_row or not is_header):
        return None
    is_among_peers = has_peers and all(cell == row[number] for cell in others)
    is_plain = is_among_peers and _is_only_theirs(page, table, row, number)
    if not is_header and table.is_certain and cells[0] != row[number] and not page.within(cells[0]):
        # A header such as `Customer 2` belongs to the table. Under `Early shift` there is more than a person.
        is_plain = is_plain and _only_numbers_people(page, cells[0])
        cells = cells[1:]
    return Column(table, number, cells, hits, "" if is_plain else _MAYBE_MORE)


def _peers(page: Page, row: list[Span], hit: Hit) -> tuple[list[Span], list[Span]]:
    """The cells after a row's label that name somebody as the match does, and the other filled ones."""
    filled = [cell for cell in row[1:] if cell[0] < cell[1]]
    peers = [cell for cell in filled if _is_a_peer(page, cell, hit)]
    return peers, sorted(set(filled) - set(peers))


def _is_only_theirs(page: Page, table: Table, naming_row: list[Span], number: int) -> bool:
    """Whether the table has labels down its side, and nothing in this column may be another person."""
    if number == 0 or not page.remember(("labelled", table), lambda: _has_labelled_rows(page, table)):
        return False
    below = [row for row in table.rows[1:] if row is not naming_row]
    return not any(_may_hold_another(page, row[number], _label_kind(page, row[0])) for row in below)


def _has_labelled_rows(page: Page, table: Table) -> bool:
    """Not so with merged cells, a second table run on, people down the side, or a first row of data."""
    labels = _labels(page, table)
    corner = page.text[slice(*table.rows[0][0])]
    return (
        table.is_certain
        and len({len(row) for row in table.rows}) == 1
        and len(labels) == len(table.rows)
        and not any(map(str.isdecimal, corner))
        and not any(_is_another(page, row[0]) and not _label_kind(page, row[0]) for row in table.rows)
    )


def _may_hold_another(page: Page, cell: Span, label: str) -> bool:
    if page.other_names(cell) or any(map(page.is_foreign, page.details(cell))):
        return True
    text = page.text[slice(*cell)].strip("*_ ")
    if not text or page.within(cell):
        return False
    if label:
        return label == "name"
    # Any capitalised word may be a name that no list has.
    return any(word.istitle() and letters(word) not in words.COMMON for word in text.split())


def _only_numbers_people(page: Page, header: Span) -> bool:
    found = words.words(page.text[slice(*header)])
    return all(word in words.SUBJECTS or word.isdecimal() or len(word) == 1 for word in found)


def _labels(page: Page, table: Table) -> Counter[str]:
    """How many rows begin with each text."""
    return page.remember(("labels", table), lambda: Counter(page.text[slice(*row[0])] for row in table.rows))


def _label_kind(page: Page, cell: Span) -> str:
    label = page.text[slice(*cell)]
    if letters(label) in ("id", "ids"):
        return "id"
    return label_kind(label) or label_kind(label.removesuffix("s"))


def _is_naming_label(page: Page, table: Table, cell: Span) -> bool:
    """A label stands once. A word that other rows begin with too is a value."""
    if _label_kind(page, cell) not in ("name", "id", "email"):
        return False
    return _labels(page, table)[page.text[slice(*cell)]] == 1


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


def identity_of(page: Page, column: Column) -> Claim | None:
    """What the identifiers in a column say about whose it is, if anything."""
    anchors = {hit.kind for cell in column.cells for hit in page.within(cell) if hit.is_anchored} & UNIQUE
    cells = set(column.cells)
    foreign = {
        detail.kind
        for row in column.table.rows_with(column.number)
        if row[column.number] in cells
        for detail in page.details(row[column.number])
        if page.is_foreign(detail) and _label_kind(page, row[0]) == detail.kind
    }
    if anchors and (not foreign or "id" in anchors):
        return Claim(Verdict.SURE, "it holds an identifier of theirs")
    if foreign and not anchors:
        return Claim(Verdict.OTHER, f"it has {DIFFERENT[max(foreign)]}")
    return None
