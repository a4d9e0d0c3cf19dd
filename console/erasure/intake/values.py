"""Dates, numbers and types of request, as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal

from django.db import models

from console.erasure.intake.headings import letters
from console.models import Erasure
from console.plans.draft import Invalid

_BLANKS = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "#nv", "na", "nan", "none", "null", "unknown", "k.a."}
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}")
_TEXT_FORMULA = re.compile(r'="(.*)"')
_SCIENTIFIC = re.compile(r"([0-9])[.,]?([0-9]*)E\+([0-9]{1,2})", re.IGNORECASE)
_MARKED_NUMBER = re.compile(r"#([0-9]+)")
_FORMATTED_NUMBER = re.compile(r"([0-9]+|[0-9]{1,3}(?:[,'’][0-9]{3})+)(?:[.,]00?)?")

_ERASE_WORDS = ("eras", "delet", "remov", "forg", "rtbf", "losch", "vergess", "art17", "article17")
_ACCESS_WORDS = ("access", "dsar", "auskunft", "art15", "article15")
_NEGATION = re.compile(r"\b(no|not|don.t|nicht|keine?)\b", re.IGNORECASE)

_TIME = re.compile(r"(?:T|,?\s+)[0-9]{1,2}:[0-9]{2}.*")
_YEAR_FIRST = re.compile(
    r"([0-9]{4})[./-]?([0-9]{2})[./-]?([0-9]{2})|([0-9]{4})[./-]([0-9]{1,2})[./-]([0-9]{1,2})"
)
_YEAR_LAST = re.compile(r"([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_SERIAL = re.compile(r"([45][0-9]{4})(?:[.,][0-9]+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar mrz", "apr", "may mai", "jun", "jul", "aug", "sep", "oct okt", "nov", "dec dez")
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, start=1) for name in names.split()}
_YEARS = range(2000, 2100)


class DateOrder(models.TextChoices):
    DAY_FIRST = "day", "Day first: 03/04 is 3 April"
    MONTH_FIRST = "month", "Month first: 03/04 is 4 March"


class AmbiguousDate(Invalid):
    pass


def plain(cell: str) -> str:
    """A cell without what only marks it as text or as empty."""
    if formula := _TEXT_FORMULA.fullmatch(cell):
        cell = formula[1]
    cell = cell.removeprefix("'").strip()
    if cell.casefold() in _BLANKS:
        return ""
    if _ERROR.fullmatch(cell):
        raise Invalid("A cell holds a spreadsheet's error. Format the column as text and type it again.")
    return cell


def digits(cell: str) -> str:
    """A phone number or an id, with what a spreadsheet did to it as a number undone."""
    if scientific := _SCIENTIFIC.fullmatch(cell):
        if len(scientific[2]) < int(scientific[3]):
            raise Invalid(
                "The spreadsheet has rounded a number. Format the column as text and type it again."
            )
        return str(int(Decimal(cell.replace(",", "."))))
    if marked := _MARKED_NUMBER.fullmatch(cell):
        return marked[1]
    if formatted := _FORMATTED_NUMBER.fullmatch(cell):
        return re.sub(r"\D", "", formatted[1])
    return cell


def number_in(cell: str) -> str:
    """The digits of a cell that a spreadsheet may have treated as a number, or nothing."""
    found = digits(cell)
    if cell.startswith("#") or not re.fullmatch("[1-9][0-9]*", found):
        return ""
    return found


def types_in(cell: str) -> list[Erasure.Type]:
    plain_words = letters(cell)
    found = []
    if any(word in plain_words for word in _ERASE_WORDS):
        found.append(Erasure.Type.PERSON)
    if plain_words == "sar" or any(word in plain_words for word in _ACCESS_WORDS):
        found.append(Erasure.Type.ACCESS)
    return found


def request_type(cell: str) -> Erasure.Type:
    found = types_in(cell)
    if len(found) > 1:
        raise Invalid("Its type is both erase and access. Give each a row of its own.")
    if not found or _NEGATION.search(cell):
        raise Invalid("Its type is neither erase nor access.")
    return found[0]


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a list's dates show, if some do and all of those agree."""
    shown = set()
    for cell in cells:
        parts = _YEAR_LAST.fullmatch(_TIME.sub("", cell))
        if parts and parts[2] != "." and int(parts[1]) > 12:
            shown.add(DateOrder.DAY_FIRST)
        if parts and parts[2] != "." and int(parts[3]) > 12:
            shown.add(DateOrder.MONTH_FIRST)
    return shown.pop() if len(shown) == 1 else None


def day(cell: str, order: DateOrder | None) -> date:
    try:
        found = _day(_TIME.sub("", cell), order)
    except ValueError:
        found = date.min
    if found.year not in _YEARS:
        raise Invalid("A date cannot be read. Write it as year-month-day, such as 2027-01-31.")
    return found


def _day(typed: str, order: DateOrder | None) -> date:
    if parts := _YEAR_FIRST.fullmatch(typed):
        return date(*(int(part) for part in parts.groups() if part))
    if parts := _SERIAL.fullmatch(typed):
        return _SERIAL_ZERO + timedelta(days=int(parts[1]))
    if parts := _YEAR_LAST.fullmatch(typed):
        return _from_numbers(parts, order)
    words = [letters(word)[:3] for word in re.findall(r"[^\W\d]+", typed)]
    (month,) = [_MONTH_NUMBERS[word] for word in words if word in _MONTH_NUMBERS]
    day_of_month, year = re.findall(r"[0-9]{1,4}", typed)
    if len(day_of_month) == 4:
        return date(int(day_of_month), month, int(year))
    return date(_year(year), month, int(day_of_month))


def _from_numbers(parts: re.Match[str], order: DateOrder | None) -> date:
    first = int(parts[1])
    second = int(parts[3])
    year = _year(parts[4])
    if parts[2] == "." or first > 12 or first == second:
        return date(year, second, first)
    if second > 12 or order == DateOrder.MONTH_FIRST:
        return date(year, first, second)
    if order == DateOrder.DAY_FIRST:
        return date(year, second, first)
    raise AmbiguousDate(
        f"The date {parts[0]} could be read with the day or the month first. Write it as year-month-day."
    )


def _year(typed: str) -> int:
    return int(typed) + (2000 if len(typed) == 2 else 0)
