"""Finds anybody's details in a text: contact details, numbers and names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from console.text.detectors import detect, find_addresses

from . import words
from .words import letters

_KINDS = {"email": "email", "phone": "phone", "iban": "number", "card": "number", "ssn": "number"}
_CODE = re.compile(
    r"(?<![^\W_])(?<![0-9]-)(?:"
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|[a-z]{2,8}_(?=[A-Za-z]*[0-9])[A-Za-z0-9]{5,40}"
    r"|[A-Z]{1,6}[-_/]?[0-9]{4,}(?:[-/]?[0-9A-Z]+){0,3}"
    r")(?![^\W_])"
)
_PERSONAL_PREFIX = re.compile(r"(?:cust|cus|customer|acct|kd|kdnr|kunde)(?![a-z])", re.IGNORECASE)
_LABELLED_NUMBER = re.compile(
    r"(?:\b(?:order|invoice|ticket|booking|contract|tracking|bestell|rechnung|auftrag|vertrag|sendung"
    r"|(cust\b|customer|client|patient|member|account|kunde|kd|klient|mitglied))"
    r"[a-z]*\.?[ _-]?(?:no|nr|number|nummer|id)?\W{1,4}|(?<![\w&])#)"
    r"((?:[0-9]{1,4}[-/])?[0-9]{5,}(?:-[0-9]+)*)\b",
    re.IGNORECASE,
)
# What each match of those two holds. Looking for it first is many times quicker, and most texts lack it.
_FIVE_DIGITS = re.compile(r"[0-9][0-9]{4}")
_PART_OF_A_CODE = re.compile(r"[-_0-9](?:(?<=_)|[0-9]{3}|[0-9a-f]{4}-)")
NAME_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]{2,})*"
_CAPITALISED = rf"(?![a-zß-ÿ]){NAME_WORD}"
_PARTICLES = rf"(?:(?:{'|'.join(sorted(words.PARTICLES))}) ){{0,2}}"
# A quotation mark may come before a name, and an apostrophe may not.
_TWO_WORDS = re.compile(
    rf"(?<![\w-])(?<!\w['’])(?=({_CAPITALISED})(\.?,?) (?:[A-Z]\. )?{_PARTICLES}({_CAPITALISED}))"
)
_WHOLE_NAME = re.compile(rf"{_CAPITALISED}\.?,?(?: {_PARTICLES}{_CAPITALISED}\.?){{1,3}}")
_NEVER_NAMES = words.COMMON - words.TITLES - words.PARTICLES - words.EVERYDAY_NAMES - words.GIVEN_NAMES


class Detail(NamedTuple):
    """Its kind is email, phone, address, id (of a person), number (of anything) or name."""

    start: int
    end: int
    kind: str


def details_in(text: str) -> Iterator[Detail]:
    """The more trustworthy come first, and they may overlap."""
    for hit in [*detect(text), *find_addresses(text)]:
        if hit.kind in _KINDS or hit.kind == "address":
            yield Detail(hit.start, hit.end, _KINDS.get(hit.kind, "address"))
    for found in _LABELLED_NUMBER.finditer(text) if _FIVE_DIGITS.search(text) else ():
        yield Detail(*found.span(2), "id" if found[1] else "number")
    for found in _CODE.finditer(text) if _PART_OF_A_CODE.search(text) else ():
        yield Detail(*found.span(), "id" if _PERSONAL_PREFIX.match(found[0]) else "number")


def fits_label(kind: str, value: str) -> bool:
    """Whether a field's whole value is what its label says, though no rule would know it without one."""
    digits = sum(map(str.isdecimal, value))
    if kind == "phone":
        return 7 <= digits <= 15 and not re.search(r"[^0-9 ()+./-]", value)
    if kind == "address":
        is_short = 2 <= len(value.split()) <= 10
        return is_short and digits > 0 and not re.search(r"[@(:]|\b[a-z]+ [a-z]+\b", value)
    return kind == "id" and len(letters(value)) >= 4 and digits > 0 and len(value.split()) == 1


def names_in(text: str) -> Iterator[Detail]:
    """Names that start with a title, an initial or a well-known given name, and `Family, Given`."""
    position = 0
    for found in _TWO_WORDS.finditer(text):
        if found.start() >= position and _is_name(found[1], found[2], found[3]):
            position = found.end(3)
            more = _TWO_WORDS.match(text, found.start(3))
            if more and _is_name(more[1], more[2], more[3]):
                position = more.end(3)
            yield Detail(found.start(), position, "name")


def _is_name(first: str, punctuation: str, second: str) -> bool:
    before = letters(first.partition("-")[0])
    after = letters(second)
    if "," in punctuation:
        is_family_name = before not in words.COMMON and before not in words.GIVEN_NAMES
        return is_family_name and after in words.GIVEN_NAMES
    if after in words.COMMON or after in words.COMPANIES or len(after) < 2:
        return False
    if punctuation:
        return before in words.TITLES or len(before) == 1
    return before in words.TITLES or before in words.GIVEN_NAMES


def looks_like_name(text: str) -> bool:
    """Whether a short text as a whole could be a name, known or not."""
    return bool(_WHOLE_NAME.fullmatch(text)) and words.COMMON.isdisjoint(
        set(words.words(text)) - words.TITLES - words.PARTICLES
    )


def may_be_name(text: str) -> bool:
    """Also takes names that are words, such as `August Winter`. Something else must show that it is one."""
    return bool(_WHOLE_NAME.fullmatch(text)) and _NEVER_NAMES.isdisjoint(words.words(text))


def id_pattern(value: str) -> str:
    """A pattern for the ids that the same system gives to other people. Digits alone have none."""
    found = re.fullmatch(r"([A-Za-z]{1,8})[-_ ]?([0-9]{3,})", value)
    if found:
        length = len(found[2])
        return rf"{found[1]}[-_]?[0-9]{{{length - 1},{length + 1}}}"
    found = re.fullmatch(r"([A-Za-z]{1,8}[-_])([A-Za-z0-9-]{5,})", value)
    if found:
        return rf"{found[1]}(?=[A-Za-z-]*[0-9])[A-Za-z0-9-]{{{len(found[2])}}}"
    return ""


def is_role_mailbox(email: str) -> bool:
    return letters(email.partition("@")[0]) in words.ROLE_MAILBOXES
