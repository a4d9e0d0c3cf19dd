"""Reads a table as requests, one a row. No row or column is left out without a word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from console.erasure.intake import headings, tables, values
from console.erasure.intake.headings import Meaning
from console.erasure.intake.tables import Line, Table
from console.erasure.intake.values import DateOrder
from console.erasure.person import identifiers
from console.models import Erasure
from console.plans.draft import Invalid, valid_reference
from console.text.people import Person

_PROBLEMS_NAMED = 10
_HEADING_SHOWN = 40
_TYPE_WORDS = 5
_DATES = (Meaning.RECEIVED, Meaning.DUE)
_NAME_PARTS = (Meaning.GIVEN, Meaning.MIDDLE, Meaning.FAMILY)
_ID_IN_BRACKETS = re.compile(r"\(([^()0-9@]*[0-9@][^()]*)\)")
_NO_REFERENCE = (
    "No column holds the reference, such as a ticket number. "
    "Head the columns: reference, and any of name, email, phone and id."
)


@dataclass(frozen=True)
class Row:
    number: int
    reference: str
    type: Erasure.Type
    person: Person
    received_on: date | None
    due_on: date | None
    # Its ids that a spreadsheet may have treated as numbers.
    numbers: frozenset[str] = frozenset()


@dataclass
class RequestList:
    rows: list[Row] = field(default_factory=list)
    # Why each of the other rows cannot be used, by its number.
    problems: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    has_ambiguous_date: bool = False


def read_file(data: bytes) -> RequestList:
    """For a command, where nobody can say what a column means. Raises `Invalid` if a row cannot be used."""
    text, notes = tables.text_of(data)
    table = tables.parse(text)
    found = read(table, guess_meanings(table))
    refuse(found.problems)
    found.notes += notes
    return found


def refuse(problems: dict[int, str]) -> None:
    named = [f"Row {number}: {problems[number]}" for number in sorted(problems)[:_PROBLEMS_NAMED]]
    if len(problems) > _PROBLEMS_NAMED:
        named.append(f"And {len(problems) - _PROBLEMS_NAMED:,} more rows.")
    if named:
        raise Invalid(f"Nothing was done. {' '.join(named)}")


def column(table: Table, index: int) -> list[str]:
    """The cells of a column that are not empty."""
    return [line.cells[index] for line in table.lines if index < len(line.cells) and line.cells[index]]


def guess_meanings(table: Table) -> list[Meaning]:
    """Goes by the headings. Identifiers are never guessed from cells, which may be a colleague's.

    A column of types is, since leaving it out would erase someone who only asked for access.
    """
    meanings = headings.meanings(table.headings)
    if Meaning.TYPE not in meanings:
        unused = [index for index, meaning in enumerate(meanings) if meaning == Meaning.UNUSED]
        shares = {index: _share_of_types(set(column(table, index))) for index in unused}
        if any(shares.values()):
            meanings[max(shares, key=shares.__getitem__)] = Meaning.TYPE
    return meanings


def _share_of_types(cells: set[str]) -> float:
    """Types may stand among others, such as `correction`. A remark that mentions one does not count."""
    typed = [cell for cell in cells if values.types_in(cell)]
    if any(len(typed) == len(cells) or len(cell.split()) <= _TYPE_WORDS for cell in typed):
        return len(typed) / len(cells)
    return 0


def read(table: Table, meanings: Sequence[Meaning], order: DateOrder | None = None) -> RequestList:
    """Raises `Invalid` if the columns cannot make requests."""
    if Meaning.REFERENCE not in meanings:
        raise Invalid(_NO_REFERENCE)
    for meaning in headings.SINGLE:
        if meanings.count(meaning) > 1:
            raise Invalid(f"Only one column can be read as “{meaning.label}”.")
    found = RequestList(notes=[*table.notes, *_unused_columns(table, meanings)])
    reader = _RowReader(table, meanings, order)
    first_rows: dict[tuple[str, str], Row] = {}
    for line in table.lines:
        try:
            row = reader.read(line)
        except Invalid as error:
            found.problems[line.number] = str(error)
            found.has_ambiguous_date |= isinstance(error, values.AmbiguousDate)
            continue
        first = first_rows.setdefault((row.reference, row.type), row)
        if first is row:
            found.rows.append(row)
        elif first.person.identifiers() == row.person.identifiers():
            found.notes.append(f"Row {row.number} repeats row {first.number}.")
        else:
            found.problems[row.number] = f"It has the same reference as row {first.number}."
    return found


def _unused_columns(table: Table, meanings: Sequence[Meaning]) -> list[str]:
    notes = []
    for index, meaning in enumerate(meanings):
        if meaning == Meaning.UNUSED and column(table, index):
            notes.append(f"{column_name(table, index)} is not used, so nothing in it is looked for.")
    return notes


def column_name(table: Table, index: int) -> str:
    heading = " ".join(table.headings[index].split())[:_HEADING_SHOWN]
    if heading:
        return f"Column {index + 1} (“{heading}”)"
    return f"Column {index + 1}"


class _RowReader:
    def __init__(self, table: Table, meanings: Sequence[Meaning], order: DateOrder | None) -> None:
        self._meanings = meanings
        cells: dict[Meaning, list[str]] = defaultdict(list)
        for index, meaning in enumerate(meanings):
            cells[meaning] += column(table, index)
        self._order = order or values.date_order(cell for meaning in _DATES for cell in cells[meaning])
        self._has_access = any(
            Erasure.Type.ACCESS in values.types_in(cell) for cell in set(cells[Meaning.TYPE])
        )

    def read(self, line: Line) -> Row:
        if any(line.cells[len(self._meanings) :]):
            raise Invalid(
                "It has more cells than there are headings. Put a value with the separator in quotes."
            )
        cells: dict[Meaning, list[str]] = defaultdict(list)
        for meaning, cell in zip(self._meanings, line.cells, strict=False):
            if meaning != Meaning.UNUSED and (value := values.plain(cell)):
                cells[meaning].append(value)
        if not cells[Meaning.REFERENCE]:
            raise Invalid("It has no reference.")
        id_cells = [
            cell for meaning, cell in zip(self._meanings, line.cells, strict=False) if meaning == Meaning.IDS
        ]
        return Row(
            line.number,
            valid_reference(cells[Meaning.REFERENCE][0]),
            self._type(cells[Meaning.TYPE]),
            _person(cells),
            received_on=self._day(cells[Meaning.RECEIVED]),
            due_on=self._day(cells[Meaning.DUE]),
            numbers=frozenset(filter(None, map(values.number_in, id_cells))),
        )

    def _type(self, cells: list[str]) -> Erasure.Type:
        if cells:
            return values.request_type(cells[0])
        if self._has_access:
            raise Invalid("It has no type, and other rows are access requests. Write erase or access.")
        return Erasure.Type.PERSON

    def _day(self, cells: list[str]) -> date | None:
        return values.day(cells[0], self._order) if cells else None


def _names_in(cell: str) -> list[str]:
    """A line break parts two names, unless it only wraps one. An id in brackets is taken apart."""
    name = _ID_IN_BRACKETS.sub(" ", cell)
    lines = [line for line in name.splitlines() if line.strip()]
    if any(len(line.split()) == 1 for line in lines):
        lines = [name]
    names = [" ".join(line.split()) for line in lines]
    # As a whole it would pass for an id, and the name would not be looked for.
    if any(" " in each and re.search("[0-9]", each) and not re.search("[:<]", each) for each in names):
        raise Invalid("Its name holds a digit. Put a number in a column of its own.")
    return names + _ID_IN_BRACKETS.findall(cell)


def _person(cells: dict[Meaning, list[str]]) -> Person:
    parts = [cell for meaning in _NAME_PARTS for cell in cells[meaning]]
    if len(parts) > 1 and parts[-1].startswith(f"{parts[0]} "):
        # What was taken for the family name is the whole name.
        parts = parts[-1:]
    names = [name for cell in cells[Meaning.NAMES] for name in _names_in(cell)]
    names.append(" ".join(" ".join(parts).split()))
    kinds = (Meaning.EMAILS, Meaning.PHONES, Meaning.IDS, Meaning.ADDRESSES)
    if not any(names) and not any(cells[kind] for kind in kinds):
        raise Invalid("It has no name, e-mail address, phone number or id.")
    return identifiers.from_fields(
        names="\n".join(names),
        emails="\n".join(cells[Meaning.EMAILS]),
        phones="\n".join(map(values.digits, cells[Meaning.PHONES])),
        ids="\n".join(map(values.digits, cells[Meaning.IDS])),
        addresses="\n".join(", ".join(address.splitlines()) for address in cells[Meaning.ADDRESSES]),
    )
