"""Postal addresses: a street with a house number, and whatever of the town and postcode follows.

A word such as "Street" or "-straße" is proof enough. "Loop", "Row" or "-ring" also needs a postcode, a flat
or a lead-in such as "lives at".
"""

import re

from .rules import EDGE, Span, before
from .streets import (
    CLAUSE_ENDS,
    DATE,
    HOUSE_NUMBER,
    NUMBER_FIRST,
    NUMBER_LAST,
    STREET_WORD,
    WORD_START,
    has_lead_in,
    is_one_of,
    rule,
    with_flat_before,
    with_number_before,
)
from .towns import CAPITAL, FLAT, LETTER, WORD_END, read_rest

_SURE_TYPES = "street|avenue|road|boulevard|lane|terrace|crescent|parkway|mews|gardens|st|ave|rd|blvd|ln|pkwy"
_LIKELY_TYPES = (
    "drive|court|place|close|way|square|row|grove|circle|trail|highway|plaza|parade|quay|wharf|alley"
    "|dr|ct|pl|sq|cir|hwy|cres|tce|ter|esplanade|broadway"
)
_DOUBTFUL_TYPES = (
    "loop|hill|park|green|view|walk|rise|gate|heights|ridge|crossing|run|path|pike|point|vale|yard"
)
_TYPES = f"{_SURE_TYPES}|{_LIKELY_TYPES}|{_DOUBTFUL_TYPES}"
_SURE_ENDINGS = (
    "stra(?:ß|ss)e|str|gasse|allee|weg|platz|damm|ufer|chaussee|straat|laan|gracht|gatan|vägen|vej|veien|katu"
    "|kuja|polku|vegen|vegur|braut|stræti|stræde|vænget|gränd|dijk|singel|steeg|dreef"
)
_DOUBTFUL_ENDINGS = (
    "ring|markt|pfad|steig|stieg|graben|wall|kamp|hof|berg|promenade|plein|kade|gade"
    "|gata|tie|vei|väg|baan|hove"
)
_ENDINGS = f"{_SURE_ENDINGS}|{_DOUBTFUL_ENDINGS}"

_PREPOSITION = re.compile(r"\b(?:at|to|from|is|im|am|in de[nr]|zum|zur|an|ecke|ist) \Z", re.IGNORECASE)
# In "3 Wall Street banks" the number counts the noun that follows.
_NOUN_FOLLOWS = re.compile(
    r" (?!(?:is|was|has|as|and|or|but|so|in|on|at|to|by|for|from|with|until|since|near|after|before|around"
    r"|this|last|next|now|today|tomorrow|yesterday|if|when|where|which|not|please|instead|unless)\b)"
    r"(?:[a-z]+s\b|Map|Fighter|View|Journal)"
)
_UNIT_OR_GADGET = re.compile(r"\b(?:[KMGT]B|USB|SSD|Flash|Hard|Disk|Wheel|Google|Shared|Test|Supreme) ")
_YEAR = re.compile(r"\b(?:in|since|by|until|of) (?:19|20)\d\d ", re.IGNORECASE)
_COUNTED = re.compile(
    r"(?:\b(?:step|line|page|chapter|section|version|figure|table|top|phase"
    r"|level|windows|sprint|option|week|day)"
    r" |\d[.:]|[$€£])\Z",
    re.IGNORECASE,
)
# Any other number after a comma starts a cell of a CSV row.
_THOUSANDS = re.compile(r"(?<=\d,)\d{3}\b")

_SMALL_WORD = rf"(?:(?:{LETTER}|['-]){{1,20}}|\d{{1,3}}(?:st|nd|rd|th))"
_TYPE = (
    rf"(?P<type>(?i:{_TYPES})){WORD_END}(?:\.(?=,| {FLAT}))?(?: (?:[NS][EW]?|[EW]|North|South|East|West)\b)?"
)
_ENGLISH = re.compile(rf"{NUMBER_FIRST}(?:{STREET_WORD} ){{1,4}}{_TYPE}")
_ENGLISH_IN_SMALL_LETTERS = re.compile(rf"{NUMBER_FIRST}(?:{_SMALL_WORD} ){{1,3}}{_TYPE}")
_NOT_A_NAME = re.compile(r"\b(?:the|an?|of|to|in|on|per|for|and|down|by|minutes?|mins?|hours?|miles?|km) ")

_ADJECTIVE = r"(?:(?:Alte|Neue|Große|Kleine|Obere|Untere|Lange|Hohe|Breite)[rn]? )"
_GERMAN_NAME = re.compile(
    rf"{WORD_START}(?:Am |An der )?(?:{_ADJECTIVE}?(?:{CAPITAL}{LETTER}{{2,24}}er (?={CAPITAL})"
    rf"|(?:(?:St|Dr)\.-)?(?:{LETTER}|-){{2,40}})|{_ADJECTIVE}){LETTER}\Z"
)
_GERMAN_END = re.compile(rf"(?P<type>(?i:{_ENDINGS}))\.? ?{NUMBER_LAST}", re.MULTILINE)
_NOT_A_STREET = re.compile(
    r"(?:arbeits|park|stell|sitz|speicher|lager|listen|tabellen|steck|start"
    r"|lösungs|rechen|um|aus|rück|hin|vor"
    r"|fuß|rad|dienst|rechts|flucht|transport|vertriebs|zahlungs|sack|fertigungs|wasch|sub|indu|regi)"
    r"(?:platz|weg|gasse|straße|str)",
    re.IGNORECASE,
)


def _english(text: str, start: int, _end: int) -> Span | None:
    street = _ENGLISH.match(text, start) or _ENGLISH_IN_SMALL_LETTERS.match(text, start)
    if not street or _COUNTED.search(text, max(0, start - 10), start) or _THOUSANDS.match(text, start):
        return None
    rest = read_rest(text, street.end())
    span = (with_flat_before(text, start), rest.end)
    if street.re is _ENGLISH_IN_SMALL_LETTERS:
        if _NOT_A_NAME.search(street[0]):
            return None
        is_introduced = is_one_of(_SURE_TYPES, street["type"]) and has_lead_in(text, start)
        return span if rest.has_postcode or is_introduced else None
    if rest.has_postcode or rest.has_flat or span[0] < start or has_lead_in(text, start):
        return span
    if DATE.match(street[0].split()[1]) or _NOUN_FOLLOWS.match(text, rest.end):
        return None
    if _YEAR.search(text, max(0, start - 6), start + 5) or _UNIT_OR_GADGET.search(street[0]):
        return None
    if is_one_of(_SURE_TYPES, street["type"]):
        return span
    has_long_number = text[start : start + 2].isdigit()
    if has_long_number and rest.has_town:
        return span
    is_a_place = rest.has_town or has_long_number or _PREPOSITION.search(before(text, start))
    return span if is_a_place and is_one_of(_LIKELY_TYPES, street["type"]) else None


def _german(text: str, start: int, _end: int) -> Span | None:
    """The candidate is the ending of the street's name, such as "straße" or "weg"."""
    ending = _GERMAN_END.match(text, start)
    if not ending:
        return None
    name = _GERMAN_NAME.search(text, max(0, start - 48), start + 1)
    if not name:
        return None
    street = text[name.start() : ending.end("type")]
    if _NOT_A_STREET.fullmatch(street):
        return None
    rest = read_rest(text, ending.end())
    span = (with_number_before(text, name.start()), rest.end)
    is_sure = is_one_of(_SURE_ENDINGS, ending["type"])
    if not street[0].isupper():
        return span if is_sure and (rest.has_postcode or has_lead_in(text, span[0])) else None
    if rest.has_postcode or rest.has_flat or has_lead_in(text, span[0]):
        return span
    # "SubStr 2" is code, and "Hauptstr. 2" a street.
    if not is_sure or (ending["type"].lower() == "str" and "." not in ending[0]):
        return None
    # Many ordinary nouns end in "weg" or "platz": "Lieferweg 2 ist günstiger".
    if is_one_of("weg|platz", ending["type"]) and not CLAUSE_ENDS.match(text, rest.end):
        return span if _PREPOSITION.search(before(text, span[0])) else None
    return span


RULES = (
    rule(rf"{EDGE}({HOUSE_NUMBER}),? (?:[\w?.'-]+ ){{1,4}}(?i:{_TYPES})\b", _english),
    rule(rf"((?i:{_ENDINGS}))\.? ?(?:Nr\. ?)?\d", _german),
)
