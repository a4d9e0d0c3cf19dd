"""Reads a list of requests, one a row, as a spreadsheet saves it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from console.erasure.person import identifiers
from console.models import Erasure
from console.plans.draft import Invalid
from console.text.matching import search_form
from console.text.people import Person

MOST_ROWS = 5000
MOST_BYTES = 8 * 2**20

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 10
_HEADINGS = {
    "reference": "reference, ref, ticket, ticket id, ticket number, ticket no, request, request id, case",
    "names": "name, names, full name, customer name, customer, person, data subject, requester",
    "given": "first name, given name, forename, vorname",
    "family": "last name, family name, surname, nachname",
    "emails": "email, emails, email address, email addresses, mail, email adresse",
    "phones": "phone, phones, phone number, telephone, telephone number, tel, mobile, telefon",
    "ids": "id, ids, customer id, customer number, customer no, user id, account id, other id, kundennummer",
    "addresses": "address, postal address, adresse, anschrift",
    "received": "received, received on, date received, date, eingang",
    "due": "due, due on, due date, deadline",
    "type": "type, request type",
}
_ERASE_WORDS = ("eras", "delet", "remov", "forg", "losch")
_ACCESS_WORDS = ("access", "dsar", "sar", "auskunft")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")


@dataclass(frozen=True)
class Row:
    number: int
    reference: str
    type: Erasure.Type
    person: Person
    received_on: date | None
    due_on: date | None


@dataclass(frozen=True)
class RequestList:
    rows: list[Row]
    # Counted from 1. Their headings are not kept, as a list without headings has a person there.
    ignored_columns: list[int]


def read(data: bytes) -> RequestList:
    """Raises `Invalid`, naming each row that cannot be used, so that none is dropped in silence."""
    if len(data) > MOST_BYTES:
        raise Invalid(f"The list is larger than {MOST_BYTES // 2**20} MiB. Split it up.")
    table, header_index = _table(_decoded(data))
    meanings = [_meaning(heading) for heading in table[header_index]]
    numbered = enumerate(table[header_index + 1 :], start=header_index + 2)
    filled = [(number, cells) for number, cells in numbered if any(map(str.strip, cells))]
    if len(filled) > MOST_ROWS:
        raise Invalid(f"The list has more than {MOST_ROWS:,} requests. Split it up.")
    if not filled:
        raise Invalid("The list has no request below its headings.")
    rows: dict[str, Row] = {}
    problems = []
    for number, cells in filled:
        try:
            row = _row(number, meanings, cells)
            if row.reference in rows:
                raise Invalid(f"It has the same reference as row {rows[row.reference].number}.")
            rows[row.reference] = row
        except Invalid as error:
            problems.append(f"Row {number}: {error}")
    refuse(problems)
    used = {index for _, cells in filled for index, cell in enumerate(cells) if cell.strip()}
    return RequestList(list(rows.values()), sorted(index + 1 for index in used if not meanings[index]))


def refuse(problems: list[str]) -> None:
    if problems:
        more = f" And {len(problems) - 10:,} more rows." if len(problems) > 10 else ""
        raise Invalid(f"Nothing was done. {' '.join(problems[:10])}{more}")


def _decoded(data: bytes) -> str:
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Invalid("The list is not UTF-8 text. Save it as “CSV UTF-8” and try again.")
    return text


def _table(text: str) -> tuple[list[list[str]], int]:
    """The rows, split by whichever delimiter reveals the headings, and the index of those."""
    for delimiter in _DELIMITERS:
        try:
            table = list(
                csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
            )
        except csv.Error:
            continue
        for index, cells in enumerate(table[:_TITLE_ROWS]):
            meanings = set(map(_meaning, cells)) - {""}
            if "reference" in meanings and len(meanings) > 1:
                return table, index
    raise Invalid(
        "No headings were found. Name the columns: reference, and any of name, email, phone and id."
    )


def _meaning(heading: str) -> str:
    """A second column of one kind, such as `Email 2`, means the same."""
    plain = _letters(heading).rstrip("0123456789")
    for meaning, headings in _HEADINGS.items():
        if plain in map(_letters, headings.split(", ")):
            return meaning
    return ""


def _letters(text: str) -> str:
    return search_form(text).partition(" ")[0]


def _row(number: int, meanings: list[str], cells: list[str]) -> Row:
    if any(map(str.strip, cells[len(meanings) :])):
        raise Invalid(
            "It has more cells than there are headings. Put a value that holds the separator in quotes."
        )
    found: dict[str, list[str]] = defaultdict(list)
    for meaning, cell in zip(meanings, cells, strict=False):
        if cell.strip() not in ("", "-", "n/a", "N/A"):
            found[meaning].append(cell.strip())
    if not found["reference"]:
        raise Invalid("It has no reference.")
    person = identifiers.from_fields(
        names="\n".join([*found["names"], " ".join([*found["given"], *found["family"]])]),
        emails="\n".join(found["emails"]),
        phones="\n".join(_whole_numbers(found["phones"])),
        ids="\n".join(_whole_numbers(found["ids"])),
        addresses="\n".join(", ".join(address.splitlines()) for address in found["addresses"]),
    )
    return Row(
        number,
        " ".join(found["reference"][0].split()),
        _type("".join(found["type"])),
        person,
        received_on=_day(found["received"]),
        due_on=_day(found["due"]),
    )


def _whole_numbers(values: list[str]) -> Iterator[str]:
    for value in values:
        if _ROUNDED_NUMBER.fullmatch(value):
            raise Invalid(
                "The spreadsheet has rounded a number. Format the column as text and type it again."
            )
        yield re.sub(r"^(\d+)[.,]0$", r"\1", value)


def _type(typed: str) -> Erasure.Type:
    plain = _letters(typed)
    if not plain or any(word in plain for word in _ERASE_WORDS):
        return Erasure.Type.PERSON
    if any(word in plain for word in _ACCESS_WORDS):
        return Erasure.Type.ACCESS
    raise Invalid("Its type is neither erase nor access.")


def _day(values: list[str]) -> date | None:
    if not values:
        return None
    typed = re.split(r"[ T]", values[0])[0]
    try:
        parts = _DAY_AND_MONTH.fullmatch(typed)
        if parts is None:
            return date.fromisoformat(typed.replace("/", "-"))
        first = int(parts[1])
        second = int(parts[3])
        if parts[2] == "." or first > 12 or first == second:
            return date(int(parts[4]), second, first)
        if second > 12:
            return date(int(parts[4]), first, second)
    except ValueError:
        raise Invalid("A date cannot be read. Write it as year-month-day, such as 2027-01-31.") from None
    raise Invalid("A date could be read with the day or the month first. Write it as year-month-day.")
