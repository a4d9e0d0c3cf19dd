"""Tells a routine title, such as `Support chat with Ann Lee`, from one that says something about a person."""

import re
from string import digits

from console.text.structure import Span
from console.text.structure.parts import Edit, apply, merged, touches

from . import words
from .page import Page

# The rest of a link is read as words.
_HOST_OR_TICKET = re.compile(r"\bhttps?://[^\s/?#]+|\b[A-Z]{2,5}-[0-9]{3,}\b")
# With a year of two digits that is not a recent one.
_EARLY_DATE = re.compile(r"\b[0-3]?[0-9]([./])[0-3]?[0-9]\1[013-9][0-9]\b")
_IDENTIFYING = {"dob", "birth", "birthdate", "geburtsdatum", "iban", "ip"}
# A count, a hash or part of a date, but not what may be the year of a birth.
_CODE = re.compile(r"(?!(?:19[0-9]|20[01])[0-9]\Z)[a-z]?[0-9]+[a-z]{0,2}[0-9]*z?|(?=.*[0-9])[0-9a-f]{6,}")
_STEM = "|".join(sorted(word for word in words.ROUTINE if len(word) > 3))
# Plurals, and German compounds such as `Lieferproblem`.
_COMPOUND = re.compile(rf"(?:(?:{_STEM})(?:s|e?n|e)?){{1,3}}")
_WORDS_IN_PROSE = 3
_SETTING_KEYS = words.SETTING_KEYS | words.COUNTERS | words.ROLES
# A generated id, a locale, a time zone or a number with its unit.
_TOKEN = re.compile(
    r"\b(?:[a-z]{2,8}_)?(?=(?:[A-Za-z]*+[0-9]++[A-Za-z]){2})[A-Za-z0-9]++|\b[a-z]{2}[-_][A-Z]{2}\b"
    r"|\b(?:Europe|America|Asia|Africa|Australia|Pacific)/\w+|\b[a-z]{2,8}_(?=[0-9])"
)


def is_routine(page: Page, span: Span, mentions: list[Span]) -> bool:
    """Whether, without the mentions, a span says only what kind of business was done, and when."""
    field = page.source.field_at(span[0])
    if words.is_personal(_without(page.text, span, mentions)) or (field and is_private_key(field.key)):
        return False
    if _EARLY_DATE.search(page.text, *span):
        return False
    contacts = [detail for detail in page.details(span) if detail.kind in ("email", "phone", "address")]
    if not all(touches(merged(mentions), detail.start, detail.end) for detail in contacts):
        return False
    references = [found.span() for found in _HOST_OR_TICKET.finditer(page.text, *span)]
    return all(map(_is_routine_word, words.words(_without(page.text, span, [*mentions, *references]))))


def is_setting(key: str, value: str) -> bool:
    """Whether a short value is evidently a program's, by its key or by itself."""
    found = words.words(key)
    if len(value.split()) >= _WORDS_IN_PROSE or not words.TOPIC_KEYS.isdisjoint(found):
        return False
    if not _SETTING_KEYS.isdisjoint(found[-1:]):
        return True
    rest = words.words(_TOKEN.sub(" ", value))
    return all(word.rstrip(digits) in words.SETTING_VALUES or _is_routine_word(word) for word in rest)


def is_private_key(key: str) -> bool:
    """Under such a key even a bare number tells something."""
    return words.is_private(key) or not _IDENTIFYING.isdisjoint(words.words(key))


def _without(text: str, span: Span, left_out: list[Span]) -> str:
    return apply(text, [Edit(start, end, " " * (end - start)) for start, end in merged(left_out)])[
        slice(*span)
    ]


def _is_routine_word(word: str) -> bool:
    is_listed = word in words.FILLERS or word in words.ROUTINE
    return is_listed or bool(_CODE.fullmatch(word) or _COMPOUND.fullmatch(word))
