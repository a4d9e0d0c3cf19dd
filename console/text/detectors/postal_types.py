"""Addresses whose kind is a word of its own, as in "Via Roma 15" and "Dob utca 31", and post boxes."""

import re

from .rules import EDGE, Span
from .streets import DATE, NUMBER_LAST, WORD_START, has_lead_in, is_one_of, rule, with_number_before
from .towns import LETTER, NAME, read_rest

_SURE_OPENINGS = (
    "[Rr]ue|[Cc]alle|Avenida|Rua|Piazzetta|Piazzale|Piazza|Viale|Vicolo"
    "|Carrer|Paseo|[Cc]hemin|[Ii]mpasse|[Qq]uai"
    "|Travessa|Praça|Jalan|Aleja|[Uu]lica|ul|ул"
)
_OPENINGS = (
    f"{_SURE_OPENINGS}|[Aa]venue|[Bb]oulevard|[Pp]lace|Via|Corso|Plaza|Avda"
    "|Av|Strada|Largo|Camino|Ronda|Estrada|Rambla|Alameda|[Aa]llée"
)
_SURE_CLOSINGS = "utca|útja|körút|cesta|ulica|tänav|maantee|puiestee|mnt|Caddesi|Sokak|Bulvarı"
_HUNGARIAN = r"u\.|út|tér|krt\.|rkp\."
_CLOSINGS = rf"{_SURE_CLOSINGS}|{_HUNGARIAN}|tee|gate|vei|Cad\.|Sok\."

_PARTICLE = r"(?:(?:de|du|des|la|le|les|del|della|dei|di|da|do|das|dos|los|las|den|der|dem) |[dl]')"
_NAMES = rf"{_PARTICLE}{{0,2}}{NAME}(?: {_PARTICLE}{{0,2}}{NAME}){{0,3}}"
_ROMANCE = re.compile(rf"(?P<type>{_OPENINGS})\.? {_NAMES}(?P<number>,? {NUMBER_LAST})?")
_FRENCH_IN_SMALL_LETTERS = re.compile(
    rf"(?P<type>rue) {_PARTICLE}{{1,2}}{LETTER}{{3,30}}(?P<number>,? {NUMBER_LAST})?"
)
_NAME_BEFORE = re.compile(rf"{WORD_START}(?:{NAME} ){{1,2}}\Z")
_CLOSING = re.compile(rf"(?P<type>{_CLOSINGS}) (?:No[:.] ?)?{NUMBER_LAST}", re.MULTILINE)
_NUMBER_BEFORE = re.compile(r"(?<![\w.])\d{1,4}(?: ?(?:bis|ter))?,? \Z")


def _romance(text: str, start: int, _end: int) -> Span | None:
    street = _ROMANCE.match(text, start) or _FRENCH_IN_SMALL_LETTERS.match(text, start)
    if not street:
        return None
    number_before = _NUMBER_BEFORE.search(text, max(0, start - 12), start)
    if number_before:
        start = number_before.start()
    elif not street["number"]:
        return None
    start = with_number_before(text, start)
    rest = read_rest(text, street.end())
    is_sure = is_one_of(_SURE_OPENINGS, street["type"])
    if is_sure or rest.has_postcode or rest.has_flat or has_lead_in(text, start):
        return start, rest.end
    return None


def _kind_after_name(text: str, start: int, _end: int) -> Span | None:
    closing = _CLOSING.match(text, start)
    name = _NAME_BEFORE.search(text, max(0, start - 48), start)
    if not closing or not name or DATE.search(name[0]):
        return None
    start = with_number_before(text, name.start())
    rest = read_rest(text, closing.end())
    is_sure = is_one_of(_SURE_CLOSINGS, closing["type"])
    if is_sure or rest.has_postcode or rest.has_flat or has_lead_in(text, start):
        return start, rest.end
    # Hungarian ends a house number with a full stop. In German, "u." stands for "and".
    is_hungarian = is_one_of(_HUNGARIAN, closing["type"]) and text.startswith(".", closing.end())
    return (start, rest.end) if is_hungarian else None


def _whole(_text: str, start: int, end: int) -> Span:
    return start, end


def _post_box(text: str, start: int, end: int) -> Span | None:
    rest = read_rest(text, end)
    # "Postfach" is also a mailbox on a mail server.
    if text.startswith("Postfach", start) and not rest.has_postcode:
        return None
    return start, rest.end


RULES = (
    rule(rf"{EDGE}({_OPENINGS})\.? (?:[A-Z?]|d[aeiou']|l[ae'])", _romance),
    rule(rf"{EDGE}((?:P\.? ?O\.? ?|Post Office )(?i:box) \d+|Postfach \d+(?: \d\d\b)*)", _post_box),
    rule(rf" ({_CLOSINGS}) (?:No[:.] ?)?\d", _kind_after_name),
    # The American forces' post: a unit and its box, or a ship.
    rule(
        rf"{EDGE}((?i:(?:(?:PSC|CMR|Unit) \d+,? Box \d+|(?:USS|USNS|USNV|USCGC) [\w?]+(?: \w+)?)"
        r"(?:,|\s|\\n){1,8}[ADF]PO,? A[AEP] \d{5}))",
        _whole,
    ),
)
