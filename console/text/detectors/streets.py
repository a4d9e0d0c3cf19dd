"""What the rules for postal addresses share: house numbers, lead-ins, and what comes before a street."""

import re

from .rules import Confirm, Rule
from .towns import FLAT, LETTER, NAME, NEW_LINE, WORD_END

HOUSE_NUMBER = r"\d{1,6}[A-Za-z]?(?:[-/]\d{1,5}[A-Za-z]?)?"
NUMBER_FIRST = f"{HOUSE_NUMBER},? "
NUMBER_LAST = (
    rf"(?:Nr\. ?)?\d{{1,4}}(?:[A-Za-z]| [a-hA-H](?=,| \d|\.?$))?(?:[-/]\d{{1,3}}[a-z]?){{0,2}}{WORD_END}"
    r"(?![.:]\d|,\d{1,3}\b| ?(?:%|€|(?:[KMGT]B|km|m|Euro|Minuten|Uhr)\b))"
)
STREET_WORD = rf"(?:{NAME}|\d{{1,3}}(?:st|nd|rd|th)|[NSEW]\.?|Jr\.)"
WORD_START = rf"(?:(?<=\\[nrt])|(?<!{LETTER})(?<!{LETTER}-)(?!(?<=\\)[nrt]))"
CLAUSE_ENDS = re.compile(r"[^\w ]| [^\w]| in | ?\Z")
DATE = re.compile(
    r"\b(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz|apr(?:il)?|ma[iy]|ju[nl][eiy]?|aug(?:ust)?"
    r"|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|\w{3,6}day|\w{3,7}tag|mittwoch)\b",
    re.IGNORECASE,
)

PREMISES = r"(?:offices?|shop|store|restaurant|hotel|station|warehouse|clinic|school|house|flat|apartment)"
_LEAD_INS = (
    r"address(?:es)?|addr|street|adresse|anschrift|wohnort|wohnsitz|wohnhaft|wohn(?:t|e|en)|lebt"
    r"|liv(?:es?|ing|ed)|resid(?:es?|ing|ence|ent)|home|moved|moving|relocated|staying|located"
    r"|ship(?:s|ped|ping)?|deliver(?:s|ed|y)?|billing|liefer(?:n|ung)|umzug|umgezogen|zieht"
    rf"|pick ?up|drop ?off|collect(?:ion)?|abholung|taxi|registered|{PREMISES} (?:is|are)"
)
# The addressee's line may come between a label and its street.
_ADDRESSEE = rf"(?::[ \t]{{1,8}}(?:{LETTER}|[ .'-]){{3,40}}(?=[\r\n]))"
_LEAD_IN = re.compile(
    rf"(?:{_LEAD_INS})(?:{_ADDRESSEE}|(?:[ ,]{{1,2}}\(?{LETTER}{{1,12}}\)?){{0,3}})[\s:=*\"'|>-]{{1,12}}\Z",
    re.IGNORECASE,
)
_LEAD_IN_REACH = 64
_FLAT_BEFORE = re.compile(rf"(?<!\w){FLAT}(?:, {NAME} (?:House|Court))?,?\s\Z")
# The number of a building or a district can open the street's line. A year does not count.
_NUMBER_OPENS_LINE = re.compile(rf"(?:\A|{NEW_LINE}|: {{1,8}}| at )((?!(?:19|20)\d\d )\d{{3,6}} )\Z")


def is_one_of(types: str, word: str) -> bool:
    return bool(re.fullmatch(types, word, re.IGNORECASE))


def has_lead_in(text: str, start: int) -> bool:
    return bool(_LEAD_IN.search(text, max(0, start - _LEAD_IN_REACH), start))


def with_flat_before(text: str, start: int) -> int:
    """Where the address starts, if it is written as "Flat 2, 14 Alder Row"."""
    flat = _FLAT_BEFORE.search(text, max(0, start - 48), start)
    return flat.start() if flat else start


def with_number_before(text: str, start: int) -> int:
    """Where the address starts, if it is written as "4844 Søndergade 52"."""
    number = _NUMBER_OPENS_LINE.search(text, max(0, start - 20), start)
    return number.start(1) if number else start


def rule(pattern: str, confirm: Confirm) -> Rule:
    return Rule("address", "Postal address", pattern, confirm)
