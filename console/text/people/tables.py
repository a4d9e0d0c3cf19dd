"""Finds the tables in a text, whatever they are written in."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import lines, trimmed
from console.text.structure.tables import is_ruler, markdown_cells, unquoted

from .nearby import html_of
from .source import Source

_STRETCH = 500


@dataclass(eq=False)
class Table:
    rows: list[list[Span]]
    # Lists of one length under several keys need not belong together.
    is_certain: bool = True

    @property
    def start(self) -> int:
        return self.rows[0][0][0]

    @property
    def end(self) -> int:
        return self.rows[-1][-1][1]

    def cell_at(self, position: int) -> tuple[int, int] | None:
        """The numbers of the row and the column that hold a position."""
        row = bisect_right(self.rows, position, key=lambda cells: cells[0][0]) - 1
        number = bisect_right(self.rows[row], position, key=lambda cell: cell[0]) - 1
        if number >= 0 and position < self.rows[row][number][1]:
            return row, number
        return None

    def column(self, number: int) -> list[Span]:
        return [row[number] for row in self.rows_with(number)]

    def rows_with(self, number: int) -> list[list[Span]]:
        """The rows that are long enough to have this column."""
        return self._rows_by_column.get(number, [])

    @cached_property
    def _rows_by_column(self) -> dict[int, list[list[Span]]]:
        found: dict[int, list[list[Span]]] = {}
        for row in self.rows:
            for number in range(len(row)):
                found.setdefault(number, []).append(row)
        return found


def table_at(source: Source, position: int) -> Table | None:
    tables = source.remember("tables", lambda: _by_stretch(source)).get(position // _STRETCH, ())
    return next((table for table in tables if table.start <= position < table.end), None)


def _by_stretch(source: Source) -> dict[int, list[Table]]:
    """The tables that reach into each stretch of the text, so that not all are tried for every match."""
    found: dict[int, list[Table]] = {}
    for table in _tables(source):
        if len(table.rows) > 1:
            for stretch in range(table.start // _STRETCH, table.end // _STRETCH + 1):
                found.setdefault(stretch, []).append(table)
    return found


def _tables(source: Source) -> Iterator[Table]:
    text = source.text
    regions = source.outline.regions
    for region in regions:
        if region.rows:
            yield Table([[trimmed(text, *unquoted(text, cell)) for cell in row] for row in region.rows])
    if any(region.roots for region in regions):
        yield from filter(None, map(_of_lists, source.outline.root.walk()))
    if source.label is not None or any(region.placing == "file" for region in regions):
        return
    if "|" in text:
        yield from _markdown_tables(text)
    yield from map(Table, html_of(source).tables())


def _markdown_tables(text: str) -> Iterator[Table]:
    rows: list[list[Span]] = []
    for line in [*lines(text, 0, len(text)), (len(text), len(text))]:
        cells = markdown_cells(text, *line)
        if cells and not is_ruler(text, *line):
            rows.append(cells)
        elif rows and not cells:
            yield Table(rows)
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
        return Table([[part.head, *row] for part, row in zip(lists, rows, strict=True)], is_certain=False)
    return Table(rows)
