"""Finds the terms in text as people paste it: a list, a form, a table or a contact card."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .folding import letters_of
from .labels import NAME_PARTS, Label, label_of
from .lines import split_label, terms_in
from .matcher import TermError
from .trimming import trim, without_bullet
from .values import Field, Found, contacts_in, terms_of

_DELIMITERS = "\t;|,"
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)
_NUMERIC_LABELS = (Label.CONTACT, Label.IDENTIFIER, Label.NUMBER)
# Excel's note of its separator, an empty row, the fence around a block from a chat, JSON's brackets, a rule.
_LAYOUT = re.compile(r'"?sep=."?|[,;\s]+|```[a-z]{0,8}|[\[\]{},\s]+|-{3,}|={3,}')
_CARD_PROPERTY = re.compile(r"(?:\w+\.)?([A-Za-z-]+)(?:;[^:]*)?:(.*)")
_CARD_LABELS = {"FN": Label.NAME, "TEL": Label.CONTACT, "EMAIL": Label.CONTACT}
_CARD_STRUCTURE = {"BEGIN", "END", "VERSION", "PRODID", "REV", "PHOTO"}


class Line(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    delimiter: str
    labels: list[Label | None]


def read_lines(lines: Sequence[Line]) -> Iterator[tuple[int, Found]]:
    """Each term, and each value that is left out, with its line's number. No line may be blank."""
    waiting = deque(lines)
    header = None
    title = None
    while waiting:
        number, text = waiting.popleft()
        if _LAYOUT.fullmatch(trim(text)):
            continue
        if new_header := _as_header(text):
            if title:
                raise TermError(
                    f"Line {title} stands above a table's headings, so it may be a title. "
                    "Remove it, or move it below the table if it is a term."
                )
            header = new_header
            continue
        if header:
            text = _with_continuation(text, waiting)
        if header and header.delimiter in text:
            found = _row(header, text, number)
        elif trim(text).upper() == "BEGIN:VCARD":
            found = _card(waiting)
        elif _is_heading(text, is_first=number == lines[0].number) and waiting:
            found = [Found(trim(text), is_term=False)]
        else:
            found = _card_line(trim(text)) or _split_name(text, waiting) or terms_in(trim(text))
            if not header and not any(contacts_in(each.text) for each in found):
                title = title or number
        yield from ((number, each) for each in found)


def _is_heading(text: str, *, is_first: bool) -> bool:
    """Whether the line is a label alone, as at the top of one column or above its value."""
    text = without_bullet(trim(text))
    label = label_of(text)
    if label is None:
        return False
    return is_first or text.rstrip("*").endswith(":") or label in (Label.NAME, Label.CONTACT)


def _cells(text: str, delimiter: str) -> list[str]:
    text = re.sub("[\r\n]", " ", text).lstrip("\ufeff")
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


def _as_header(text: str) -> _Header | None:
    for delimiter in _DELIMITERS:
        if delimiter not in text:
            continue
        cells = [trim(cell) for cell in _cells(text, delimiter)]
        labels = [label_of(cell) for cell in cells]
        known = [label for label in labels if label]
        has_values = any(contacts_in(cell) or split_label(cell) for cell in cells if not label_of(cell))
        if len(known) >= 2 and 3 * len(known) >= sum(map(bool, cells)) and not has_values:
            return _Header(delimiter, labels)
    return None


def _with_continuation(text: str, waiting: deque[Line]) -> str:
    """Joins the lines of a row that has a line break inside a quoted cell."""
    if text.count('"') % 2 == 0:
        return text
    for count, line in zip(range(1, 11), waiting, strict=False):
        if line.text.count('"') % 2:
            return " ".join([text, *(waiting.popleft().text for _ in range(count))])
    return text


def _row(header: _Header, text: str, number: int) -> list[Found]:
    cells = _cells(text, header.delimiter)
    if any(map(letters_of, cells[len(header.labels) :])):
        raise TermError(
            f"Line {number} has more cells than the table has headings. "
            "Put quotes around a cell that holds the separator."
        )
    fields = [Field(label, cell) for label, cell in zip(header.labels, cells, strict=False)]
    for label, cell in fields:
        if label in _NUMERIC_LABELS and _ROUNDED_NUMBER.fullmatch(cell.strip()):
            raise TermError(
                f"Line {number} has a number that a spreadsheet has rounded. "
                "Format its column as text, and enter the number again."
            )
    has_name_column = any(label in (Label.NAME, *NAME_PARTS) for label in header.labels)
    return terms_of(fields, guess_name=not has_name_column)


def _split_name(text: str, waiting: deque[Line]) -> list[Found]:
    """Reads `First name: Ann` together with the `Last name: Lee` below it."""
    first = _name_part(text)
    if first is None:
        return []
    parts = {first.label: first}
    while waiting:
        part = _name_part(waiting[0].text)
        if part is None or part.label in parts:
            break
        parts[part.label] = part
        waiting.popleft()
    return terms_of(list(parts.values()))


def _name_part(text: str) -> Field | None:
    field = split_label(without_bullet(trim(text)))
    if field and field.label in NAME_PARTS and not re.search("[:,;\t]", field.value.rstrip(",;")):
        return field
    return None


def _card(waiting: deque[Line]) -> list[Found]:
    """Reads a vCard up to its end."""
    properties: list[str] = []
    while waiting and trim(waiting[0].text).upper() != "END:VCARD":
        text = waiting.popleft().text
        if properties and text[0] in " \t" and not _CARD_PROPERTY.fullmatch(trim(text)):
            properties[-1] += text[1:]
        else:
            properties.append(trim(text))
    if waiting:
        waiting.popleft()
    found: list[Found] = []
    for text in properties:
        parts = _CARD_PROPERTY.fullmatch(text)
        if parts is None:
            found += terms_in(text)
        elif parts[1].upper() not in _CARD_STRUCTURE:
            found += _card_property(parts[1].upper(), parts[2]) or [Found(parts[2], is_term=False)]
    return found


def _card_line(text: str) -> list[Found]:
    """A line copied out of a vCard, where names are in capitals and no space follows the colon."""
    parts = _CARD_PROPERTY.fullmatch(text)
    if parts is None or (parts[1] in ("N", "ADR") and ";" not in parts[2]):
        return []
    return _card_property(parts[1], parts[2])


def _card_property(name: str, value: str) -> list[Found]:
    parts = [part.replace("\\", "") for part in re.split(r"(?<!\\);", value)]
    if name == "N" and len(parts) >= 2:
        return terms_of([Field(Label.FAMILY_NAME, parts[0]), Field(Label.GIVEN_NAME, parts[1])])
    if name == "ADR" and len(parts) >= 3:
        return terms_of([Field(Label.ADDRESS, parts[2])])
    if name in _CARD_LABELS:
        return terms_of([Field(_CARD_LABELS[name], parts[0])])
    return []
