"""Decides which of the values pasted for one person identify them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .addresses import EMAIL, address_rules
from .boundaries import SYLLABIC, script
from .folding import fold, letters_of
from .labels import NAME_PARTS, Label, label_of
from .phones import number_rules
from .trimming import trim, unwrapped

DELIMITED_EMAIL = re.compile(rf"(?<![^\s<(\[,;|:])(?:mailto:)?({EMAIL.pattern})(?![^\s>)\],;|])")
_NUMBER = re.compile(r"(?<![\w.-])(?:\(?\+ ?)?\(?\d(?:[\d\s().-]|(?<! )/){5,30}\d(?![\w@])")
# The second kind also stands inside a number, so it is tried last.
_BETWEEN_CONTACTS = (re.compile(r" (?:/|or|and|&) | (?=\+)"), re.compile(r"[\s/]+"))
_AMOUNT = re.compile(r"\d+\.\d\d?")
_CODE = re.compile(r"(?=.*[A-Za-z])(?=(?:.*\d){4})(?!\d{4}-\d\d-)(?!\d\d?-[A-Za-z]{3}-)[\w-]{6,64}")
_NAME_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff'’.-])*")
_NO_VALUE = frozenset({"", "na", "none", "null", "nil", "unknown", "tbd", "notgiven", "notprovided"})
_ANSWERS = frozenset({"yes", "no", "true", "false"})
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "du", "la", "le", "van", "von"})
_WORDS_OF_NO_NAME = (
    "new san los las united north south east west street road avenue ltd inc gmbh llc corp plc limited"
    " the and or at to for from on in is was me my our your call please ask not dear number order invoice"
    " support sales"
)
_NOT_IN_NAMES = frozenset(_WORDS_OF_NO_NAME.split())


class Field(NamedTuple):
    label: Label | None
    value: str


class Found(NamedTuple):
    """Something read from a line. Unless it is a term, it is only reported as left out."""

    text: str
    is_term: bool = True
    # Other ways to read the same words, which are erased with it.
    also: tuple[str, ...] = ()


def is_contact(text: str) -> bool:
    """Whether the text is one e-mail address, IP address or long number."""
    if _AMOUNT.fullmatch(text):
        return False
    return bool(address_rules(text) or number_rules(text, whole=True))


def only_contacts(text: str) -> list[str]:
    """The contacts that the text consists of, as in `202 555 0143 / 202 555 0144`. None if it has more."""
    if is_contact(text):
        return [text]
    for separator in _BETWEEN_CONTACTS:
        pieces = [piece.strip() for piece in separator.split(text)]
        if all(map(is_contact, pieces)):
            return pieces
    return []


def contacts_in(text: str) -> list[str]:
    if contacts := only_contacts(text):
        return contacts
    emails = [unwrapped(email) for email in DELIMITED_EMAIL.findall(text)]
    numbers = _NUMBER.findall(DELIMITED_EMAIL.sub(" , ", text))
    return emails + [number for number in numbers if is_contact(number)]


def is_code(text: str) -> bool:
    return len(text) <= 64 and _CODE.fullmatch(text) is not None


def is_full_name(text: str) -> bool:
    words = text.replace(",", " ").split()
    if not 1 <= len(words) <= 5 or not all(map(_NAME_WORD.fullmatch, words)) or label_of(text):
        return False
    if script(fold(text)[:1] or " ") in SYLLABIC:
        return 2 <= len(letters_of(text)) <= 8
    if len(words) == 1 or any(letters_of(word) in _NOT_IN_NAMES for word in words):
        return False
    if text.islower():
        return len(words) <= 3
    return not any(word.islower() and word not in _PARTICLES for word in words)


def terms_of(fields: Sequence[Field], *, guess_name: bool = False) -> list[Found]:
    """The terms among one person's values, and the values that are left out.

    With `guess_name`, the first value that looks like a full name is one even if it has no label.
    """
    is_row = len(fields) > 1
    fields = [Field(field.label, _cleaned(field.value)) for field in fields]
    fields = [field for field in fields if letters_of(field.value) not in _NO_VALUE]
    fields = _with_name_joined(fields)
    if guess_name and not any(field.label is Label.NAME for field in fields):
        fields = _with_name_guessed(fields)
    if is_row:
        fields = [_single_word_as_given_name(field) for field in fields]
    return [found for field in fields for found in _read(field)]


def _cleaned(value: str) -> str:
    # A spreadsheet keeps a number as text by writing '0123 or ="0123".
    return unwrapped(re.sub(r"""\A(?:'(?=[+\d][^']*\Z)|=(?="))""", "", trim(value)))


def _with_name_joined(fields: list[Field]) -> list[Field]:
    """A given or family name alone is many people's, so the two make one term."""
    parts = {field.label: field for field in fields}
    given = parts.get(Label.GIVEN_NAME)
    family = parts.get(Label.FAMILY_NAME)
    lone = parts.get(Label.NAME)
    if lone and " " not in lone.value and bool(given) != bool(family):
        # In many languages the column beside the given name is headed just `Name`.
        given = given or lone
        family = family or lone
    if not given or not family:
        return fields
    rest = [field for field in fields if field not in (given, family)]
    return [Field(Label.NAME, f"{given.value} {family.value}"), *rest]


def _single_word_as_given_name(field: Field) -> Field:
    """One word in a column of names is half a name, or the `Total` under a table."""
    if field.label is Label.NAME and field.value.isalpha() and not is_full_name(field.value):
        return Field(Label.GIVEN_NAME, field.value)
    return field


def _with_name_guessed(fields: list[Field]) -> list[Field]:
    for index, field in enumerate(fields):
        if field.label:
            continue
        for count in (1, 2):
            parts = fields[index : index + count]
            name = " ".join(part.value for part in parts)
            if is_full_name(name) and (count == 1 or all(map(_is_name_part, parts))):
                return [*fields[:index], Field(Label.NAME, name), *fields[index + count :]]
    return fields


def _is_name_part(field: Field) -> bool:
    is_abbreviation = field.value.isupper() and len(field.value) <= 3
    return not (field.label or " " in field.value or is_abbreviation or field.value.islower())


def _read(field: Field) -> Iterator[Found]:
    label, value = field
    if label in (Label.SHARED, Label.NOTE, *NAME_PARTS):
        yield Found(value, is_term=False)
    elif label is None:
        yield Found(value, is_term=is_contact(value) or is_code(value))
    elif label is Label.CONTACT:
        contacts = contacts_in(value)
        yield from map(Found, contacts)
        if not contacts:
            yield Found(value, is_term=_has_digits(value, 5) or "@" in value)
    elif label is Label.NAME:
        # `Member: yes` and `Preferred contact: email` name nobody.
        is_answer = fold(value) in _ANSWERS or label_of(value) is Label.CONTACT
        yield Found(re.sub(r"(?<=\S) \([^()]*\)\Z", "", value), is_term=not is_answer)
    elif label is Label.ADDRESS:
        # Without a house number it is a town or a street, where other people live too.
        yield Found(value, is_term=_has_digits(value, 1) or "@" in value)
    elif label is Label.NUMBER and not _has_digits(value, 1):
        yield Found(value, is_term=is_contact(value))
    else:
        # A short number is a row's number, or is as likely to be a year or a price.
        yield Found(value, is_term=not value.isdecimal() or len(value) >= 5)


def _has_digits(text: str, count: int) -> bool:
    return sum(map(str.isdecimal, text)) >= count
