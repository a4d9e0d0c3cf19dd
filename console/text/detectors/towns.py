"""What follows the street in a postal address: a flat, a town, a postcode and a country."""

import re
from typing import NamedTuple

CAPITAL = "[A-ZÀ-ÖØ-ÞČĐİŁŘŚŞŠȘȚŻŽΆ-ΫЁ-Я]"
# Combining accents count as letters, since some systems store "ü" as two characters.
LETTER = r"[A-Za-zÀ-ÖØ-öø-ɏΆ-ώЁ-џ\u0300-\u036f]"
NAME = rf"(?:(?:St|Mt|Ft|Dr|Prof)\.[ -])?{CAPITAL}(?:{LETTER}|['-](?={LETTER})){{1,40}}+"
WORD_END = rf"(?!{LETTER}|[\d_])"

US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT"
    "|V[AT]|W[AIVY]"
)
BRITISH_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}"
CANADIAN_POSTCODE = r"[A-Z]\d[A-Z] ?\d[A-Z]\d"
_IRISH_POSTCODE = r"[A-Z]\d[\dW] [A-Z][A-Z\d]{3}"

# An address is written on one line, on several, or inside a JSON string. A quotation mark at the start of a
# line may have been garbled into question marks.
NEW_LINE = r"\r?\n[ \t>?]{0,8}"
_BREAK = rf"(?:,? {{0,2}}(?:{NEW_LINE}(?:, )?|\\n|<br ?/?>)|, {{0,2}}| [-·|/] )"
_GAP = rf"(?:{_BREAK}| {{1,2}})"
_TOWN = rf"{NAME}(?: (?:(?:upon|on|am|an der|im|ob der|de|la|sur) )?{NAME}){{0,2}}"
_TOWN_AFTER_POSTCODE = rf"(?:(?:Bad|Sankt|Den|Le|La|San) )?{NAME}(?: (?:am|an der|im|ob der|de|sur) {NAME})?"
_COUNTRY = (
    r"(?:USA?|UK|United (?:States|Kingdom)|England|Scotland|Wales|Ireland|Canada|Australia|New Zealand"
    r"|Germany|Deutschland|Austria|Österreich|Switzerland|Schweiz|France|Spain|Italy|(?:The )?Netherlands"
    r"|Belgium|Luxembourg|Portugal|Denmark|Norway|Sweden|Finland|Iceland|Greenland|Estonia|Latvia|Lithuania"
    r"|Poland|Czech Republic|Czechia|Slovakia|Hungary|Slovenia|Croatia|Romania|Bulgaria|Greece|Cyprus|Malta"
    r"|Turkey|Ukraine|Brazil|Mexico|Argentina|Chile|Uruguay|South Africa"
    r"|Tunisia|Morocco|India|Japan|Singapore)"
)
FLAT = (
    r"(?:(?i:apt|apartment|flat|unit|suite|ste|floor|fl|room|bldg|building|whg|wohnung|top|stiege)\.? ?#?|#)"
    r"(?:[A-Z]?-?\d{1,4}[A-Za-z]?|[A-Z])\b"
)
_FLOOR = (
    r"\d{1,2}(?:(?:st|nd|rd|th) (?i:floor)|\. ?(?:OG|Stock|Etage)(?: links| rechts)?|º ?[A-Z]?)"
    r"|Hinterhaus|Vorderhaus|EG\b"
)
_FLATS = re.compile(rf"(?:{_GAP}(?:{FLAT}|{_FLOOR})){{1,2}}")
_POSTCODE_LAST = (
    rf"(?:{_GAP}{_TOWN}(?: \d{{1,2}}\b)?){{0,3}}?{_GAP}"
    rf"(?:(?:{US_STATES}),? {{1,2}}\d{{5}}(?:-\d{{4}})?|(?:NSW|VIC|QLD|SA|WA|TAS|ACT|NT) \d{{4}}"
    rf"|{BRITISH_POSTCODE}|{CANADIAN_POSTCODE}|{_IRISH_POSTCODE})"
)
_POSTCODE_FIRST = (
    rf"(?:{_GAP}| in )(?:(?:D|A|CH)-)?"
    rf"(?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}|\d{{3}} \d\d|\d\d-\d{{3}}|\d{{4}}-\d{{3}}) {_TOWN_AFTER_POSTCODE}"
)
_PLAIN_POSTCODE_LAST = (
    rf"(?:{_BREAK}{_TOWN}){{1,3}}(?:,? \d{{4,6}}(?![-./: ]\d)|{NEW_LINE}\d{{4,6}}(?=[\r\n]|\Z))"
)
_AFTER_COUNTRY = rf"(?:{_BREAK}{_TOWN}){{0,3}}?(?:{NEW_LINE})?{_BREAK}{_COUNTRY},? \d{{4,6}}(?![-./: ]\d)"
_IN_SMALL_LETTERS = (
    rf",? (?:\d{{5}} {LETTER}{{3,30}}|(?:{LETTER}{{2,20}},? ){{1,3}}"
    rf"(?i:{BRITISH_POSTCODE}|(?:{US_STATES}) \d{{5}}))"
)
_POSTCODE = re.compile(
    rf"(?:{_POSTCODE_LAST}|{_POSTCODE_FIRST}|{_AFTER_COUNTRY}|{_PLAIN_POSTCODE_LAST}|{_IN_SMALL_LETTERS})"
    rf"{WORD_END}(?:{_BREAK}{_COUNTRY}{WORD_END})?"
)
# Without a postcode, only a name that ends its clause is taken for a town: not "…Row, Ana said".
_TOWN_ALONE = re.compile(rf"(?:, {_TOWN}){{1,2}}(?: \d{{1,2}})?(?=[.;)\"|]| [(|-]| ?(?:[\r\n]|\Z))")


class Rest(NamedTuple):
    """Where an address ends, and which parts it has after the street."""

    end: int
    has_flat: bool
    has_postcode: bool
    has_town: bool


def read_rest(text: str, street_end: int) -> Rest:
    """Read as much of an address as follows its street."""
    end = street_end
    flat = _FLATS.match(text, end)
    if flat:
        end = flat.end()
    postcode = _POSTCODE.match(text, end)
    town = postcode or _TOWN_ALONE.match(text, end)
    if town:
        end = town.end()
    return Rest(end, has_flat=bool(flat), has_postcode=bool(postcode), has_town=bool(town))
