"""A street of any name, known by what stands around it: a postcode, a flat or a lead-in."""

import re

from .rules import Span, before
from .streets import (
    DATE,
    NUMBER_FIRST,
    NUMBER_LAST,
    PREMISES,
    STREET_WORD,
    WORD_START,
    has_lead_in,
    rule,
    with_flat_before,
    with_number_before,
)
from .towns import BRITISH_POSTCODE, CANADIAN_POSTCODE, NAME, US_STATES, read_rest

_GERMAN_OPENING = r"(?:Am|An de[rn]|Auf de[mr]|Im|In de[nr]|Zu[mr]|Unter den|Hinter de[mr]|Vor dem|Beim)"
_ANY_NUMBER_FIRST = re.compile(rf"(?<![\w.:/-]){NUMBER_FIRST}{STREET_WORD}(?: {STREET_WORD}){{0,3}}")
_ANY_NUMBER_LAST = re.compile(
    rf"{WORD_START}(?:(?P<opening>{_GERMAN_OPENING} )(?:{NAME} )?|(?:Straße|Platz) de[rs] (?:\d\d?\. )?)?"
    rf"{NAME} {NUMBER_LAST}"
)
_INTRODUCED = re.compile(rf"(?:\d{{3,6}} )?(?P<name>{NAME}(?: {NAME}){{0,2}}) {NUMBER_LAST}")
_SOMEONE_LIVES = re.compile(r"(?:\b(?i:s?he|i|we|they)|\b[A-Z][a-z]+)(?: now| still)? lives? (?:at|on) \Z")
# "Kapitel 4, 10500 Wörter" has the shape of a street, a postcode and a town.
_COUNTING = re.compile(
    r"\b(?:kapitel|seite|teil|band|rechnung|auftrag|bestellung|position|woche|tag|monat|quartal|runde|stufe"
    r"|halle|raum|lager|chapter|page|part|step|room|building|week|day|batch"
    r"|order|invoice|version|phase|sprint|run|line|row|column|sheet|table|level|floor|gate|terminal|platform"
    r"|port|bank|slot|volume|cluster|node|zone|region|team|number|round|grade|issue|revision|release) \d"
    r"|\d (?:euro?|usd|chf|dollar|franken|stück|wörter|zeilen|punkte|kunden|nutzer|besucher|teile|[kmg]b)\b"
    r"|, \d{3}00 ",
    re.IGNORECASE,
)
_NAMED_HOUSE = re.compile(
    rf"(?<!\w)(?:{NAME} ){{1,3}}(?:Cottage|House|Farm|Lodge|Barn|Manor|Hall|Rectory|Mill)\b"
)
_LONGEST_ADDRESS = 120


def _before_postcode(text: str, start: int, end: int, streets: re.Pattern[str]) -> Span | None:
    """A street of any name, known by the postcode at `start`."""
    for street in streets.finditer(text, max(0, start - _LONGEST_ADDRESS), start):
        rest = read_rest(text, street.end())
        if rest.has_postcode and rest.end >= end and not _is_a_date(street[0]):
            return with_flat_before(text, street.start()), rest.end
    return None


def _is_a_date(street: str) -> bool:
    """The "Straße des 17. Juni" is only named after one."""
    return bool(DATE.search(street)) and not street.startswith(("Straße de", "Platz de"))


def _before_english_postcode(text: str, start: int, end: int) -> Span | None:
    numbered = _before_postcode(text, start, end, _ANY_NUMBER_FIRST)
    return numbered or _before_postcode(text, start, end, _NAMED_HOUSE)


def _before_continental_postcode(text: str, start: int, end: int) -> Span | None:
    span = _before_postcode(text, start, end, _ANY_NUMBER_LAST)
    if span and _COUNTING.search(text, *span) and not has_lead_in(text, span[0]):
        return None
    return span


def _before_flat(text: str, start: int, _end: int) -> Span | None:
    """A street of any name, known by the "Apt. 4" after it."""
    for streets in (_ANY_NUMBER_LAST, _ANY_NUMBER_FIRST):
        for street in streets.finditer(text, max(0, start - 60), start):
            rest = read_rest(text, street.end())
            if not rest.has_flat or rest.end <= start or DATE.search(street[0]):
                continue
            first = with_number_before(text, street.start())
            # Tests come in suites too, and courses in units.
            is_placed = rest.has_postcode or has_lead_in(text, first)
            if text.startswith("Apt", start) or (is_placed and not _COUNTING.search(street[0])):
                return first, rest.end
    return None


def _after_lead_in(text: str, start: int, _end: int) -> Span | None:
    return _with_town_or_opening(text, start) or _name_then_number(text, start)


def _name_then_number(text: str, start: int) -> Span | None:
    """Most of the world's form. "Gate 14" has it too, so it takes one more sign."""
    street = _INTRODUCED.match(text, start)
    if not street or DATE.search(street[0]) or _COUNTING.search(street[0]):
        return None
    rest = read_rest(text, street.end())
    has_town = rest.has_town and not text[rest.end - 1].isdigit()
    if has_town or rest.has_postcode or rest.has_flat or not street["name"].isascii():
        return start, rest.end
    return (start, rest.end) if _SOMEONE_LIVES.search(before(text, start)) else None


def _with_town_or_opening(text: str, start: int) -> Span | None:
    street = _ANY_NUMBER_FIRST.match(text, start) or _ANY_NUMBER_LAST.match(text, start)
    if not street or DATE.search(street[0]):
        return None
    rest = read_rest(text, street.end())
    if street.re is _ANY_NUMBER_FIRST:
        is_address = rest.has_town or rest.has_flat
    else:
        is_address = rest.has_postcode or bool(street["opening"])
    return (start, rest.end) if is_address else None


RULES = (
    rule(
        rf"[ ,\n]((?:{US_STATES}),? \d{{5}}|{BRITISH_POSTCODE}|{CANADIAN_POSTCODE}"
        r"|(?:NSW|VIC|QLD|TAS|ACT) \d{4})\b",
        _before_english_postcode,
    ),
    rule(
        r"\d[a-z]?(?:,|,?\s+| in )(?:D-)?(\d{5}|(?:A|CH)-\d{4}|[3-9]\d{3}|1[0-2]\d\d) [A-Z?]",
        _before_continental_postcode,
    ),
    rule(r"\s(Apt|Apartment|Suite|Unit|Flat)\.? ?#?\d", _before_flat),
    rule(
        r"(?i:address(?: is)?|adresse|anschrift|wohnhaft|wohn(?:t|e|en)(?: jetzt)?"
        rf"|(?:lives?|living|resides|located|{PREMISES} (?:is|are)) (?:at|on)"
        r"|(?:ships?|deliver|moved|taxi) to)"
        r"[\s:*\"|]+([\dA-Z?])",
        _after_lead_in,
    ),
)
