"""Finds the terms in one pasted line that is not part of a table or a contact card."""

import csv
import re
from collections.abc import Iterator

from .folding import fold, letters_of
from .labels import Label, label_of
from .trimming import unwrapped, without_bullet
from .values import (
    DELIMITED_EMAIL,
    Field,
    Found,
    contacts_in,
    is_code,
    is_contact,
    is_full_name,
    only_contacts,
    terms_of,
)

_WORDS_ONLY = re.compile(r"[A-Za-z\s.,'\x80-\U0010ffff-]+")
_QUOTED = re.compile(r"""(["'`]).*\1[,;.]?""")
_LABELLED = re.compile(r"([^:：=\t]{1,40})([:：=](?:\*\*|__)?\s*|\t+| [-–—] )(.*)", re.DOTALL)
_CELL = re.compile(r"""(?:"[^"]*"|(?! [-–—/] (?!\d{3,4}\b))[^,;|\t，；、])+""")
_SPACED_DASH = re.compile(r"\A ?[-–—/] ")
_MAIL_HEADER = re.compile(r"\A[\w-]{2,12}: +")
_MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\((?:mailto|tel):([^)?]*)[^)]*\)")
_NAME_AND_NUMBER = re.compile(r"(\D{2,80}?)[\s:]+[(<]?((?:\+|\(?\d{1,5}[ )./-])[\d\s()./-]{5,30}\d)[)>]?")

# Fewer digits in a row are as likely to be a date or a part's number.
_NAME_AND_DIGITS = re.compile(r"(\D{2,80}?):?\s+[(<]?(\d{9,15})[)>]?")


def split_label(line: str) -> Field | None:
    """A line such as `Phone: 555 0143` as its label and value."""
    found = _LABELLED.fullmatch(line)
    if not found:
        return None
    name, separator, value = found.groups()
    label = label_of(name)
    if label is None:
        return None
    # `user:hunter2` and `key=abc` are secrets, not labelled values.
    is_spaced = separator != separator.strip() or separator == "："
    bare = unwrapped(value)
    if value and not (is_spaced or is_full_name(bare) or (label is Label.CONTACT and is_contact(bare))):
        return None
    return Field(label, value)


def terms_in(line: str) -> list[Found]:
    line = without_bullet(line)
    bare = unwrapped(line)
    if is_contact(bare):
        return [Found(bare)]
    is_quoted = _QUOTED.fullmatch(fold(line)) is not None
    is_wrapped = is_quoted and line[0] not in bare
    found = _as_record(bare if is_wrapped else line)
    if any(each.is_term for each in found) or (found and not is_wrapped):
        return found
    if _WORDS_ONLY.fullmatch(bare) or " " in bare or is_quoted:
        return [Found(bare)]
    # The brackets or comma may be part of a secret. If so they go with it, and if not it is still found.
    return [Found(bare, also=(line,))]


def _as_record(line: str) -> list[Found]:
    """The terms in a line of labelled or listed values. Nothing if the line is literal text."""
    labelled = split_label(line)
    if labelled and labelled.label is Label.SECRET:
        return _secret(labelled.value)
    if labelled and labelled.label is Label.NOTE:
        return []
    fields = list(_fields(line))
    if labelled and not _lists_several(fields):
        return terms_of([labelled]) or [Found(line, is_term=False)]
    if "\t" not in line and not _lists_several(fields):
        return []
    found = terms_of(fields, guess_name=True)
    terms = [each for each in found if each.is_term]
    if not terms:
        return [Found(line, is_term=False)] if labelled and len(fields) == 1 else []
    if len(terms) < len(found) or " " not in line:
        # What is not understood may be the rest of a secret, which then goes too.
        found[found.index(terms[0])] = terms[0]._replace(also=(line,))
    return found


def _secret(value: str) -> list[Found]:
    bare = unwrapped(value)
    # Without its label, `admin` or `1234` would be erased from everyone's text.
    if len(bare) < 6 or bare.isalpha():
        return []
    if _QUOTED.fullmatch(value):
        return [Found(bare)]
    return [Found(bare, also=(value,))]


def _lists_several(fields: list[Field]) -> bool:
    """Whether the fields are separate values, and not the clauses of a sentence or parts of an address."""
    if sum(field.label is not None for field in fields) > 1:
        return True
    values = [unwrapped(field.value) for field in fields]
    if any(map(is_contact, values)):
        return True
    if len(fields) == 1:
        return fields[0].label is Label.NAME
    return any(map(is_code, values)) and any(map(is_full_name, values))


def _fields(line: str) -> Iterator[Field]:
    line = _MARKDOWN_LINK.sub(r"\1, \2", line)
    cells = _cells(line.removeprefix("{").removesuffix("}"))
    if len(cells) == 2 and label_of(cells[0]):
        yield Field(label_of(cells[0]), cells[1])
        return
    for cell in cells:
        field = split_label(cell) or Field(None, cell)
        if field.label in (None, Label.NAME):
            yield from _around_contacts(field)
        else:
            yield field


def _cells(line: str) -> list[str]:
    if "\t" in line:
        cells = next(csv.reader([re.sub("[\r\n]", " ", line)], delimiter="\t"))
    else:
        cells = [_SPACED_DASH.sub("", cell) for cell in _CELL.findall(line)]
    return [cell.strip() for cell in cells if letters_of(cell)]


def _around_contacts(field: Field) -> Iterator[Field]:
    """Splits `Ann Lee <ann@example.com>` or `Ann Lee +1 202 555 0143` into its values."""
    value = unwrapped(field.value)
    if contacts := only_contacts(value):
        yield from (Field(Label.CONTACT, contact) for contact in contacts)
        return
    parts = DELIMITED_EMAIL.split(value)
    for index, part in enumerate(parts):
        text = unwrapped(part.strip(" <>()[]:"))
        if index % 2:
            yield Field(Label.CONTACT, part)
        elif len(parts) == 1:
            yield from _name_and_number(field.label, value)
        elif part.endswith("<") and is_full_name(name := unwrapped(_MAIL_HEADER.sub("", text))):
            yield Field(Label.NAME, name)
        elif not label_of(text):
            yield from _name_and_number(field.label, text)


def _name_and_number(label: Label | None, text: str) -> Iterator[Field]:
    found = _NAME_AND_NUMBER.fullmatch(text) or _name_and_digits(text)
    if found and contacts_in(found[2]):
        if label_of(found[1]) is Label.CONTACT:
            yield Field(Label.CONTACT, found[2])
            return
        if is_full_name(found[1]) or f"{found[1]}:" in text:
            yield Field(label, found[1])
            yield Field(Label.CONTACT, found[2])
            return
    yield Field(label, text)


def _name_and_digits(text: str) -> re.Match[str] | None:
    """Only after a name with capitals, as `correct horse 2025550143` may be one secret."""
    found = _NAME_AND_DIGITS.fullmatch(text)
    if found and is_full_name(found[1]) and not found[1].islower():
        return found
    return None
