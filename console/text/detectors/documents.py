"""Numbers of passports, licences, tax and insurance ids and bank accounts, known by their labels."""

import re

from stdnum.br import cpf
from stdnum.ch import ssn as swiss_ssn
from stdnum.it import codicefiscale

from .columns import HEADING_END, HEADING_START, read_column
from .rules import EDGE, Rule, Span, digits, stands_alone

_NUMBER_WORD = r"(?:[ _.-]{0,2}(?:number|nummer|num|nr|no|id))"
# A space stands for any of the ways to join words, as in "tax_id" and "Steuer-ID".
_LABELS = {
    "Passport number": r"passport|reisepass|pass (?:nummer|nr)|passeport|pasaporte",
    "Driving licence number": r"driv(?:er'?s?'?|ing) licen[cs]e|führerschein|(?-i:DL) (?:#|no|number)",
    "Identity card number": (
        r"(?:national|state|government|photo|citizen) id(?:entity)?(?: card)?|id(?:entity)? (?:card|document)"
        r"|(?:personal)?ausweis|perso|residence (?:permit|card)|work permit|aufenthaltstitel|green card"
        r"|visa (?:number|no)|aadhaa?r|personnummer|(?-i:DNI|NIE|BSN|PESEL|CPF|NRIC|BRP|CURP)"
    ),
    "Tax number": (
        r"tax(?: ?payer)? (?:id(?:entification)?|file|number|no|reference)|codice fiscale"
        r"|steuer(?:liche)? (?:id(?:entifikations|ent)?|nummer|nr)|(?-i:IdNr|I?TIN|UTR|TFN|NIF)"
    ),
    "Insurance number": (
        r"(?:national|social|health) insurance|(?-i:NINO|NI|SIN|PPSN?|AHV|NHS|KVNR)|ni number|nhs number"
        r"|medica(?:re|id)|insurance(?: [a-z']+){0,2} member"
        r"|(?:sozial|renten|kranken)versicherungs|(?:kranken)?versicherten"
        r"|[sr]v (?:nummer|nr)"
    ),
    "Bank account number": (
        r"(?:bank|checking|savings|current) acc(?:oun)?t|konto (?:nummer|nr)|(?:bank|giro)konto|kto"
    ),
}
_JOINING_WORD = (
    r"(?i:number|nummer|num|nr|no|id|card|is|was|now|new|on|file|as|to|reads|given|updated|changed|ist|lautet"
    r"|mit|der|neu)"
)
_MARKS = r"""[ \t:=#*_`"'|.>(\\—-]"""
_GAP = re.compile(
    rf"(?:{_MARKS}{{0,4}}{_JOINING_WORD}(?![A-Za-z])(?!-?\d{{2}}\w)|,(?= n)| ?\([A-Za-z ]{{2,20}}\)"
    rf"| (?:of|for|von) [A-ZÄÖÜ]\w{{1,20}}(?: [A-ZÄÖÜ][a-zäöüß]{{1,20}})?){{0,5}}"
    rf"(?::\*{{0,2}}\r?\n)?{_MARKS}{{0,24}}"
)
_GROUP = r"(?:[A-Z]{0,6}\d[A-Z\d]{0,19}|[a-z]{1,2}\d[a-z\d]{5,12})"
_NUMBER = re.compile(
    rf"(?:[A-Z]{{1,5}}[ -])?{_GROUP}(?:(?:[./-]| (?:[A-Z] )?(?![\d./-]{{8}})){_GROUP}){{0,5}}"
    r"(?:[ -][A-HJ-Z](?![\w'-]))?(?!\w)"
)
_OTHER_NUMBER = re.compile(
    r"(?:19|20)\d\d[-./]\d\d?(?:[-./]\d\d?)?(?!\d)|\d\d?[-./]\d\d?[-./](?:\d\d|\d{4})(?!\d)|\d\d?[./]\d{4}\Z"
    r"|(?:19|20)\d\d[-/](?:19|20)\d\d\Z|v?\d{1,2}\.\d{1,2}\.|\d+\.\d\d\Z|[1-9]\d{0,2}[ .]?000\Z"
    r"|[A-Z]{3,}-\d{1,6}\Z|(?:CVE|ISO|RFC|EUR|USD|GBP)\b|[A-Z]{2}\d\d(?: ?\w{4}){3}"
)
_AMOUNT = re.compile(r",\d\d\b| ?(?:[$€£%]|(?:eur|euro|usd|gbp)\b)", re.IGNORECASE)
_BANK_WORD = re.compile(
    r"\b(?:bank\w*|sort ?code|routing|aba|bsb|blz|wire|refund\w*|payout|salary|direct debit|sparkasse)\b",
    re.IGNORECASE,
)
_FEWEST_DIGITS = 4
_SHORTEST = 7
_LONGEST = 24


def _number_at(text: str, start: int) -> Span | None:
    number = _NUMBER.match(text, start)
    if not number or _OTHER_NUMBER.match(number[0]) or _AMOUNT.match(text, number.end()):
        return None
    characters = re.sub(r"\W", "", number[0])
    if not _SHORTEST <= len(characters) <= _LONGEST or len(set(characters)) <= 2:
        return None
    # German documents mix in so many letters that nine characters may have two digits.
    is_german = re.fullmatch(r"[CFGHJ-NPRTV-Z][CFGHJ-NPRTV-Z\d]{8,9}", number[0])
    return number.span() if is_german or len(digits(characters)) >= _FEWEST_DIGITS else None


def _after_label(text: str, _start: int, end: int) -> Span | None:
    gap = _GAP.match(text, end)
    # A label that runs straight into its number is part of some other code.
    if not gap or not gap[0]:
        return None
    return _number_at(text, gap.end())


def _account(text: str, start: int, end: int) -> Span | None:
    """Customers and cloud services have account numbers too, so a word about banking must be near."""
    if not _BANK_WORD.search(text, max(0, start - 60), end + 60):
        return None
    return _after_label(text, start, end)


def _in_column(text: str, start: int, _end: int) -> list[Span]:
    return read_column(text, start, _number_at)


def _whole(text: str, start: int, end: int) -> Span | None:
    return (start, end) if stands_alone(text, start, end) else None


def _with_checksum(text: str, start: int, end: int) -> Span | None:
    is_valid = any(scheme.is_valid(text[start:end]) for scheme in (swiss_ssn, cpf, codicefiscale))
    return _whole(text, start, end) if is_valid else None


def _labelled_rules(name: str, label: str) -> tuple[Rule, Rule]:
    label = label.replace(" ?", " ").replace(" ", "[ _.-]{0,2}")
    heading = f"{HEADING_START}((?i:(?:{label}){_NUMBER_WORD}?)){HEADING_END}"
    return (
        Rule("id_document", name, f"{EDGE}((?i:{label}))", _after_label),
        Rule("id_document", name, heading, _in_column),
    )


RULES = (
    *(rule for name, label in _LABELS.items() for rule in _labelled_rules(name, label)),
    Rule(
        "id_document",
        "Bank account number",
        rf"{EDGE}((?i:acc(?:oun)?t|a/c|konto))[^\n]{{1,14}}\d{{4}}",
        _account,
    ),
    Rule("id_document", "Insurance number", rf"{EDGE}([A-CEGHJ-TW-Z]{{2}} \d\d \d\d \d\d [A-D])", _whole),
    Rule(
        "id_document",
        "National id",
        rf"{EDGE}(756\.\d{{4}}\.\d{{4}}\.\d\d|\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d"
        r"|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z])",
        _with_checksum,
    ),
)
