"""Tells apart the numbers in a run of digit groups, such as `4471 (202) 555-0143 24`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from console.text.matching.folding import letters_of
from console.text.matching.phones import MIN_DIGITS, is_date, parse_valid

Span = tuple[int, int]

_DASH = r"\-\u2010-\u2015"
_SPACE = r" \xa0\u2009\u202f"
_SEPARATOR = (
    rf"[{_SPACE}]?[/{_DASH}][{_SPACE}]?|[{_SPACE}.]|\)[{_SPACE}{_DASH}]?|[{_SPACE}]?\((?=\d{{1,5}}\))"
)
RUN = (
    rf"(?=(?:[{_SPACE}{_DASH}().+/]{{0,3}}\d){{{MIN_DIGITS}}})"
    r"(?:\+|\((?=\+?\d{1,5}\))\+?)?\d++"
    rf"(?:(?:{_SEPARATOR})\d++){{0,23}}"
    r"(?![\w@]|[.-]\w)"
)

_GROUP = re.compile(rf"[+(]*\d+(?:[().{_DASH}]+\d+)*\)?")
_MAX_DIGITS = 19
# Fewer digits than this may be shared with other numbers, as a local number is between area codes.
_DISTINCT_DIGITS = 9
_GROUPINGS = re.compile(
    r"\(?[2-9]\d\d\W{0,3}\d{3}\W{0,3}\d{4}"  # North America
    r"|\d{3} \d{3} \d{3}"  # much of Europe
    r"|\d{3} \d\d \d{4}"  # a Social Security number
    r"|\d{4}(?:\W\d{4}){3}|\d{4}\W\d{6}\W\d{5}"  # cards
)
_DIALLED_AT_HOME = re.compile(r"0[1-9]\d{7,10}")


def digit_groups(run: str) -> list[Span]:
    """The parts of a run between its spaces and slashes."""
    return [group.span() for group in _GROUP.finditer(run)]


def known_numbers(run: str) -> list[Span]:
    """Where the run has the form of a phone, card or identity number.

    The spans overlap where a run can be read in two ways: many countries have numbers of several lengths.
    """
    spans = [(start, end) for start, end in _stretches(run) if _has_known_form(run[start:end])]
    return [span for span in spans if not _is_end_of_longer_number(run, span, spans)]


def numbers_in(run: str) -> Iterator[str]:
    """The known numbers in a run, then what the groups between them may be."""
    known = known_numbers(run)
    yield from (run[start:end] for start, end in known)

    def is_known(group: Span) -> bool:
        return any(start <= group[0] < end for start, end in known)

    for has_form, groups in groupby(digit_groups(run), is_known):
        if not has_form:
            yield from _guesses(run, list(groups))


def _guesses(run: str, groups: list[Span]) -> Iterator[str]:
    """The groups as one number, and without the first or last, which may be a count or a postcode."""
    for kept in (groups, groups[1:], groups[:-1], groups[1:-1]):
        if kept:
            number = run[kept[0][0] : kept[-1][1]]
            if len(letters_of(number)) >= _DISTINCT_DIGITS - 1:
                yield number


def _stretches(run: str) -> Iterator[Span]:
    """Every series of whole groups with as many digits as one number can have."""
    groups = digit_groups(run)
    lengths = [len(letters_of(run[start:end])) for start, end in groups]
    for first, (start, _) in enumerate(groups):
        digits = 0
        for last in range(first, len(groups)):
            digits += lengths[last]
            if digits > _MAX_DIGITS:
                break
            if digits >= MIN_DIGITS:
                yield start, groups[last][1]


def _has_known_form(text: str) -> bool:
    digits = letters_of(text)
    if text.startswith(("+", "(+")):
        return _is_international(digits)
    if _GROUP.fullmatch(text):
        return not is_date(text)
    if text.startswith(("00", "(00")):
        return _is_international(digits[2:])
    return bool(_DIALLED_AT_HOME.fullmatch(digits) or _GROUPINGS.fullmatch(text))


def _is_international(digits: str) -> bool:
    if len(digits) < _DISTINCT_DIGITS:
        return False
    return parse_valid(f"+{digits}") is not None


def _is_end_of_longer_number(run: str, span: Span, numbers: Sequence[Span]) -> bool:
    """As `555-0143` is in `(202) 555-0143`, and `202 555 0143` in `+1 202 555 0143`."""
    start, end = span
    is_short = len(letters_of(run[start:end])) < _DISTINCT_DIGITS
    for other_start, other_end in numbers:
        is_longer = other_end == end and other_start < start
        if is_longer and (is_short or "+" in run[other_start:start]):
            return True
    return False
