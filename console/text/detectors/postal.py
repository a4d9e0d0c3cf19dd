"""Postal addresses: a street with a house number, and whatever of the town and postcode follows.

A word such as "Street" or "-straße" is proof enough. "Loop", "Row" or "-ring" also needs a postcode, a flat
or a lead-in such as "lives at".
"""

import re

from .rules import EDGE, Confirm, Rule, Span, before
from .towns import (
    BRITISH_POSTCODE,
    CANADIAN_POSTCODE,
    CAPITAL,
    FLAT,
    LETTER,
    NAME,
    US_STATES,
    WORD_END,
    read_rest,
)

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
)
_DOUBTFUL_ENDINGS = "ring|markt|pfad|steig|stieg|graben|wall|kamp|hof|berg|promenade|plein|kade|gade"
_ENDINGS = f"{_SURE_ENDINGS}|{_DOUBTFUL_ENDINGS}"
_SURE_OPENINGS = "[Rr]ue|[Cc]alle|Avenida|Rua|Piazza|Viale|Carrer|Paseo|[Cc]hemin|[Ii]mpasse|[Qq]uai|ul"
_OPENINGS = f"{_SURE_OPENINGS}|[Aa]venue|[Bb]oulevard|[Pp]lace|Via|Corso|Plaza|Avda|Av"

_LEAD_INS = (
    r"address(?:es)?|addr|street|adresse|anschrift|wohnort|wohnsitz|wohnhaft|wohn(?:t|e|en)|lebt"
    r"|liv(?:es?|ing|ed)|resid(?:es?|ing|ence|ent)|home|moved|moving|relocated|staying|located"
    r"|ship(?:s|ped|ping)?|deliver(?:s|ed|y)?|billing|liefer(?:n|ung)|umzug|umgezogen|zieht"
    r"|pick ?up|drop ?off|collect(?:ion)?|abholung"
)
_LEAD_IN = re.compile(
    rf"(?:{_LEAD_INS})(?:[ ,]{{1,2}}\(?{LETTER}{{1,12}}\)?){{0,3}}[\s:=*\"'|>-]{{1,12}}\Z", re.IGNORECASE
)
_PREPOSITION = re.compile(r"\b(?:at|to|from|is|im|am|in de[nr]|zum|zur|an|ecke|ist) \Z", re.IGNORECASE)
# In "3 Wall Street banks" the number counts the noun that follows.
_NOUN_FOLLOWS = re.compile(
    r" (?!(?:is|was|has|as|and|or|but|so|in|on|at|to|by|for|from|with|until|since|near|after|before|around"
    r"|this|last|next|now|today|tomorrow|yesterday|if|when|where|which|not|please|instead|unless)\b)"
    r"(?:[a-z]+s\b|Map|Fighter|View|Journal)"
)
_UNIT_OR_GADGET = re.compile(r"\b(?:[KMGT]B|USB|SSD|Flash|Hard|Disk|Wheel|Google|Shared|Test|Supreme) ")
_YEAR = re.compile(r"\b(?:in|since|by|until|of) (?:19|20)\d\d ", re.IGNORECASE)
_CLAUSE_ENDS = re.compile(r"[^\w ]| [^\w]| in | ?\Z")
_COUNTED = re.compile(
    r"(?:\b(?:step|line|page|chapter|section|version|figure|table|top|phase|level|windows|sprint|option|week|day)"
    r" |\d[.:,]|[$€£])\Z",
    re.IGNORECASE,
)

_HOUSE_NUMBER = r"\d{1,6}[A-Za-z]?(?:[-/]\d{1,5}[A-Za-z]?)?"
_NUMBER_FIRST = f"{_HOUSE_NUMBER},? "
_NUMBER_LAST = (
    rf"(?:Nr\. ?)?\d{{1,4}}(?:[A-Za-z]| [a-h](?=,| \d|\.?$))?(?:[-/]\d{{1,3}}[a-z]?){{0,2}}{WORD_END}"
    r"(?![.:]\d|,\d{1,3}\b| ?(?:%|€|(?:[KMGT]B|km|m|Euro|Minuten|Uhr)\b))"
)
_STREET_WORD = rf"(?:{NAME}|\d{{1,3}}(?:st|nd|rd|th)|[NSEW]\.?|Jr\.)"
_SMALL_WORD = rf"(?:(?:{LETTER}|['-]){{1,20}}|\d{{1,3}}(?:st|nd|rd|th))"
_TYPE = (
    rf"(?P<type>(?i:{_TYPES})){WORD_END}(?:\.(?=,| {FLAT}))?(?: (?:[NS][EW]?|[EW]|North|South|East|West)\b)?"
)
_ENGLISH = re.compile(rf"{_NUMBER_FIRST}(?:{_STREET_WORD} ){{1,4}}{_TYPE}")
_ENGLISH_IN_SMALL_LETTERS = re.compile(rf"{_NUMBER_FIRST}(?:{_SMALL_WORD} ){{1,3}}{_TYPE}")
_NOT_A_NAME = re.compile(r"\b(?:the|an?|of|to|in|on|per|for|and|down|by|minutes?|mins?|hours?|miles?|km) ")
_FLAT_BEFORE = re.compile(rf"(?<!\w){FLAT}(?:, {NAME} (?:House|Court))?,?\s\Z")

_WORD_START = rf"(?<!{LETTER})(?<!{LETTER}-)"
_ADJECTIVE = r"(?:(?:Alte|Neue|Große|Kleine|Obere|Untere|Lange|Hohe|Breite)[rn]? )"
_GERMAN_OPENING = r"(?:Am|An de[rn]|Auf de[mr]|Im|In de[nr]|Zu[mr]|Unter den|Hinter de[mr]|Vor dem|Beim)"
_GERMAN_NAME = re.compile(
    rf"{_WORD_START}(?:Am |An der )?(?:{_ADJECTIVE}?(?:{CAPITAL}{LETTER}{{2,24}}er (?={CAPITAL})"
    rf"|(?:(?:St|Dr)\.-)?(?:{LETTER}|-){{2,40}})|{_ADJECTIVE}){LETTER}\Z"
)
_GERMAN_END = re.compile(rf"(?P<type>(?i:{_ENDINGS}))\.? ?{_NUMBER_LAST}", re.MULTILINE)
_NOT_A_STREET = re.compile(
    r"(?:arbeits|park|stell|sitz|speicher|lager|listen|tabellen|steck|start|lösungs|rechen|um|aus|rück|hin|vor"
    r"|fuß|rad|dienst|rechts|flucht|transport|vertriebs|zahlungs|sack|fertigungs|wasch|sub|indu|regi)"
    r"(?:platz|weg|gasse|straße|str)",
    re.IGNORECASE,
)

_PARTICLE = r"(?:(?:de|du|des|la|le|les|del|della|dei|di|da|do|das|dos|los|las|den|der|dem) |[dl]')"
_NAMES = rf"{_PARTICLE}{{0,2}}{NAME}(?: {_PARTICLE}{{0,2}}{NAME}){{0,3}}"
_ROMANCE = re.compile(rf"(?P<type>{_OPENINGS})\.? {_NAMES}(?P<number>,? {_NUMBER_LAST})?")
_NUMBER_BEFORE = re.compile(r"(?<![\w.])\d{1,4}(?: ?(?:bis|ter))?,? \Z")

_ANY_NUMBER_FIRST = re.compile(rf"(?<![\w.:/-]){_NUMBER_FIRST}{_STREET_WORD}(?: {_STREET_WORD}){{0,3}}")
_ANY_NUMBER_LAST = re.compile(
    rf"{_WORD_START}(?:(?P<opening>{_GERMAN_OPENING} )(?:{NAME} )?|(?:Straße|Platz) de[rs] (?:\d\d?\. )?)?"
    rf"{NAME} {_NUMBER_LAST}"
)
_DATE = re.compile(
    r"\b(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz|apr(?:il)?|ma[iy]|ju[nl][eiy]?|aug(?:ust)?"
    r"|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|\w{3,6}day|\w{3,7}tag|mittwoch)\b",
    re.IGNORECASE,
)
# "Kapitel 4, 10500 Wörter" has the shape of a street, a postcode and a town.
_COUNTING = re.compile(
    r"\b(?:kapitel|seite|teil|band|rechnung|auftrag|bestellung|position|woche|tag|monat|quartal|runde|stufe"
    r"|halle|raum|lager|chapter|page|part|step|room|building|week|day|batch"
    r"|order|invoice|version|phase|sprint|run) \d"
    r"|\d (?:euro?|usd|chf|dollar|franken|stück|wörter|zeilen|punkte|kunden|nutzer|besucher|teile|[kmg]b)\b"
    r"|, \d{3}00 ",
    re.IGNORECASE,
)
_NAMED_HOUSE = re.compile(
    rf"(?<!\w)(?:{NAME} ){{1,3}}(?:Cottage|House|Farm|Lodge|Barn|Manor|Hall|Rectory|Mill)\b"
)
_LONGEST_ADDRESS = 120


def _is_one_of(types: str, word: str) -> bool:
    return bool(re.fullmatch(types, word, re.IGNORECASE))


def _has_lead_in(text: str, start: int) -> bool:
    return bool(_LEAD_IN.search(before(text, start)))


def _with_flat_before(text: str, start: int) -> int:
    """Where the address starts, if it is written as "Flat 2, 14 Alder Row"."""
    flat = _FLAT_BEFORE.search(text, max(0, start - 48), start)
    return flat.start() if flat else start


def _english(text: str, start: int, _end: int) -> Span | None:
    street = _ENGLISH.match(text, start) or _ENGLISH_IN_SMALL_LETTERS.match(text, start)
    if not street or _COUNTED.search(text, max(0, start - 10), start):
        return None
    rest = read_rest(text, street.end())
    span = (_with_flat_before(text, start), rest.end)
    if street.re is _ENGLISH_IN_SMALL_LETTERS:
        if _NOT_A_NAME.search(street[0]):
            return None
        is_introduced = _is_one_of(_SURE_TYPES, street["type"]) and _has_lead_in(text, start)
        return span if rest.has_postcode or is_introduced else None
    if rest.has_postcode or rest.has_flat or span[0] < start or _has_lead_in(text, start):
        return span
    if _DATE.match(street[0].split()[1]) or _NOUN_FOLLOWS.match(text, rest.end):
        return None
    if _YEAR.search(text, max(0, start - 6), start + 5) or _UNIT_OR_GADGET.search(street[0]):
        return None
    if _is_one_of(_SURE_TYPES, street["type"]):
        return span
    has_long_number = text[start : start + 2].isdigit()
    if has_long_number and rest.has_town:
        return span
    is_a_place = rest.has_town or has_long_number or _PREPOSITION.search(before(text, start))
    return span if is_a_place and _is_one_of(_LIKELY_TYPES, street["type"]) else None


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
    span = (name.start(), rest.end)
    is_sure = _is_one_of(_SURE_ENDINGS, ending["type"])
    if not street[0].isupper():
        return span if is_sure and (rest.has_postcode or _has_lead_in(text, span[0])) else None
    if rest.has_postcode or _has_lead_in(text, span[0]):
        return span
    # "SubStr 2" is code, and "Hauptstr. 2" a street.
    if not is_sure or (ending["type"].lower() == "str" and "." not in ending[0]):
        return None
    # Many ordinary nouns end in "weg" or "platz": "Lieferweg 2 ist günstiger".
    if _is_one_of("weg|platz", ending["type"]) and not _CLAUSE_ENDS.match(text, rest.end):
        return span if _PREPOSITION.search(before(text, span[0])) else None
    return span


def _romance(text: str, start: int, _end: int) -> Span | None:
    street = _ROMANCE.match(text, start)
    if not street:
        return None
    number_before = _NUMBER_BEFORE.search(text, max(0, start - 12), start)
    if number_before:
        start = number_before.start()
    elif not street["number"]:
        return None
    rest = read_rest(text, street.end())
    if rest.has_postcode or _is_one_of(_SURE_OPENINGS, street["type"]) or _has_lead_in(text, start):
        return start, rest.end
    return None


def _before_postcode(text: str, start: int, end: int, streets: re.Pattern[str]) -> Span | None:
    """A street of any name, known by the postcode at `start`."""
    for street in streets.finditer(text, max(0, start - _LONGEST_ADDRESS), start):
        rest = read_rest(text, street.end())
        if rest.has_postcode and rest.end >= end and not _DATE.search(street[0]):
            return _with_flat_before(text, street.start()), rest.end
    return None


def _before_english_postcode(text: str, start: int, end: int) -> Span | None:
    numbered = _before_postcode(text, start, end, _ANY_NUMBER_FIRST)
    return numbered or _before_postcode(text, start, end, _NAMED_HOUSE)


def _before_continental_postcode(text: str, start: int, end: int) -> Span | None:
    span = _before_postcode(text, start, end, _ANY_NUMBER_LAST)
    if span and _COUNTING.search(text, *span) and not _has_lead_in(text, span[0]):
        return None
    return span


def _before_flat(text: str, start: int, _end: int) -> Span | None:
    """A street of any name, known by the "Apt. 4" after it."""
    for streets in (_ANY_NUMBER_LAST, _ANY_NUMBER_FIRST):
        for street in streets.finditer(text, max(0, start - 60), start):
            rest = read_rest(text, street.end())
            if rest.has_flat and rest.end > start and not _DATE.search(street[0]):
                return street.start(), rest.end
    return None


def _after_lead_in(text: str, start: int, _end: int) -> Span | None:
    """A street of any name, known by a lead-in and by the town after it or its German opening."""
    street = _ANY_NUMBER_FIRST.match(text, start) or _ANY_NUMBER_LAST.match(text, start)
    if not street or _DATE.search(street[0]):
        return None
    rest = read_rest(text, street.end())
    if street.re is _ANY_NUMBER_FIRST:
        is_address = rest.has_town or rest.has_flat
    else:
        is_address = rest.has_postcode or bool(street["opening"])
    return (start, rest.end) if is_address else None


def _post_box(text: str, start: int, end: int) -> Span | None:
    rest = read_rest(text, end)
    # "Postfach" is also a mailbox on a mail server.
    if text.startswith("Postfach", start) and not rest.has_postcode:
        return None
    return start, rest.end


def _rule(pattern: str, confirm: Confirm) -> Rule:
    return Rule("address", "Postal address", pattern, confirm)


RULES = (
    _rule(rf"{EDGE}({_HOUSE_NUMBER}),? (?:[\w?.'-]+ ){{1,4}}(?i:{_TYPES})\b", _english),
    _rule(rf"((?i:{_ENDINGS}))\.? ?(?:Nr\. ?)?\d", _german),
    _rule(rf"{EDGE}({_OPENINGS})\.? (?:[A-Z?]|d[aeiou']|l[ae'])", _romance),
    _rule(rf"{EDGE}((?:P\.? ?O\.? ?|Post Office )(?i:box) \d+|Postfach \d+(?: \d\d\b)*)", _post_box),
    _rule(
        rf"[ ,\n]((?:{US_STATES}),? \d{{5}}|{BRITISH_POSTCODE}|{CANADIAN_POSTCODE}"
        r"|(?:NSW|VIC|QLD|TAS|ACT) \d{4})\b",
        _before_english_postcode,
    ),
    _rule(
        r"\d[a-z]?(?:,|,?\s+| in )(?:D-)?(\d{5}|(?:A|CH)-\d{4}|[3-9]\d{3}|1[0-2]\d\d) [A-Z?]",
        _before_continental_postcode,
    ),
    _rule(r"\s(Apt)\.? ?#?\d", _before_flat),
    _rule(
        r"(?i:address(?: is)?|adresse|anschrift|wohnhaft|wohn(?:t|e|en)(?: jetzt)?"
        r"|(?:lives?|living|resides) at|(?:ships?|deliver|moved) to)[\s:*\"|]+([\dA-Z])",
        _after_lead_in,
    ),
)
