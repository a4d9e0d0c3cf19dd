"""Phone numbers: known by a country code, by a familiar national layout, or by a word beside them."""

import re

import phonenumbers

from console.text.matching.phones import parse_number

from .rules import EDGE, Rule, Span, digits, labelled_as_id, stands_alone

_NUMBER = r"\(?\+?\(?\d(?:(?:[ ./-]|\) ?|\)-| ?\()?\d){6,16}"
_LABEL = (
    r"(?i:(?:tele|cell)?phones?|tel|telefon[eo]?|t\?l(?:\?phone)?|tel\?fono|mobile?|cell|fax|landline|hotline"
    r"|whatsapp|sms|handy|msisdn|m\?vil|celular|portable)"
)
_VERB = (
    r"(?i:call(?:s|ed|ing|back)?|ring|rang|dial(?:l?ed)?|text(?:s|ed)?|reach(?:ed|able)?|contact(?:ed)?"
    r"|messages?|answer(?:s|ing)?|voicemail)"
)
_LEAD_IN = (
    rf"{_LABEL}(?:[ _-]?(?i:number|no|nr))?"
    rf"(?:(?: [A-Za-z']{{1,12}}){{0,3}} (?:is|was|to|at|on))?[^\w\n+(]{{1,6}}"
    rf"|{_LABEL}:\s{{1,4}}"
    r"|(?i:desk|office|home|work|direct|contact)\W{0,2}:\W{0,2} "
    r"|(?i:my|her|his|their|contact|home|work|office|direct) number(?: is|:) "
)
_VERB_LEAD_IN = (
    rf"{_VERB}(?:(?: [A-Za-z'?]{{1,12}}){{0,3}} (?:at|on|to|from|via)| me| us| her| him| them| back)?:? "
)
_LABEL_AFTER = r"[ -]\(?(?i:mobile|cell|fax|office|home|work)(?:[^\w ]|$)"
_NORTH_AMERICAN = r"(?:(?:00)?1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}"
_SPACED = r"[2-9]\d\d [2-9]\d\d[ -]\d{4}"
_TRUNK_PREFIXED = (
    r"0[1-9](?:[ .]\d\d){4}|(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ -])\d{3,4}[ -]\d{3,4}"
    r"|0[1-9]\d{1,3}[ /]\d{6,8}"
)
_TRUNK_REGIONS = {"GB": 44, "FR": 33, "AU": 61, "JP": 81, "NL": 31, "IN": 91, "DE": 49}

_EXTENSION = re.compile(r" ?(?:x|ext\.? ?)\d{1,6}")
_OTHER_NUMBER = re.compile(
    r"(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d(?!\d)|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d"
    r"|(?:19|20)\d\d[-/](?:19|20)\d\d\Z|20\d\d[01]\d[0-3]\d\Z|\+?\d+\.\d{1,3}\Z|\+?\d{1,3}\.\d{5,7}\Z"
    r"|\d{1,3}(?:\.\d{1,3}){3}\Z|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000\Z|\+?\d+0{5}\Z|1[5-9]\d{11}\Z"
    r"|01[ .]02[ .]03[ .]04|[0-2]?\d\.[0-5]\d-[0-2]?\d\.[0-5]\d\Z|[0-2]\d[03]0-[0-2]\d[03]0\Z|\d+000-\d+000\Z"
)
_UNIT = re.compile(
    r" ?(?:%|[$€£]|(?:bytes|[kmg]i?b|[mnµ]s|rows|times|users|tokens|views|visits|requests|downloads|records"
    r"|units|items|messages|subscribers|usd|euro?|gbp)\b)|:\d",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[1-9]\d?(?:[ .]\d{3}){2}")
_QUANTITY_OR_TIME = re.compile(rf"\d{{1,9}}|1[5-9]\d{{8}}|{_THOUSANDS.pattern}")
_OTHER_LABEL = re.compile(r"\b(?:order|invoice|ticket|serial|imei|id|pin|code|model|build|version)\b", re.I)
_LABEL_WORD = re.compile(rf"{_LABEL}|(?i:desk|office|home|work|direct|contact)")
_NUMBER_BEFORE = re.compile(r"(?:\d|\b\d[a-f]|\bff) \Z")
_NUMBER_AFTER = re.compile(r" \d[\da-f]+\b(?![:./-]\d)")
_LAST_GROUP = re.compile(r"[ /(]+\d+\Z")


def international_form(value: str) -> str | None:
    """E.164, when the number says which country it is in."""
    number = parse_number(re.sub(r"\A00", "+", value))
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if number else None


def without_extension(value: str) -> str:
    return _EXTENSION.sub("", value)


def _whole(text: str, start: int, end: int) -> Span | None:
    """The number with its extension, unless it is part of something else."""
    if text[start] == "(" and ")" not in text[start:end]:
        start += 1
    if _OTHER_NUMBER.match(text[start:end]) or _UNIT.match(text, end):
        return None
    extension = _EXTENSION.match(text, end)
    if extension:
        end = extension.end()
    return (start, end) if stands_alone(text, start, end) else None


def _international(text: str, start: int, end: int) -> Span | None:
    # What follows a number may be digits too, so try it without its last groups.
    for _ in range(3):
        span = _whole(text, start, end)
        if span and _can_be_dialled(text[start:end]):
            return span
        last = _LAST_GROUP.search(text, start, end)
        if not last:
            break
        end = last.start()
    return None


def _can_be_dialled(value: str) -> bool:
    number = parse_number(re.sub(r"\A00", "+", value))
    possible = phonenumbers.ValidationResult.IS_POSSIBLE
    if not number or phonenumbers.is_possible_number_with_reason(number) != possible:
        return False
    grouped = value[0] != "0" and len(digits(value)) >= 10 and any(mark in value for mark in " -")
    return grouped or phonenumbers.is_valid_number(number)


def _labelled(text: str, start: int, end: int) -> Span | None:
    return _whole(text, start, end) if len(digits(text[start:end])) <= 15 else None


def _familiar(text: str, start: int, end: int) -> Span | None:
    return None if labelled_as_id(text, start) else _labelled(text, start, end)


def _after_a_verb(text: str, start: int, end: int) -> Span | None:
    """Verbs are weak evidence: "the text at 1048576" is an offset."""
    return None if _QUANTITY_OR_TIME.fullmatch(text, start, end) else _familiar(text, start, end)


def _after_a_label(text: str, start: int, end: int) -> Span | None:
    """In "the phone's serial is …", the nearer label wins."""
    last_words = " ".join(text[max(0, start - 24) : start].split()[-3:])
    is_said_of_something = last_words.endswith((" is", " was", " to", " at")) and "number" not in last_words
    if is_said_of_something and _THOUSANDS.fullmatch(text, start, end):
        return None
    other = _OTHER_LABEL.search(last_words)
    if other and not _LABEL_WORD.search(last_words, other.end()):
        return None
    return _labelled(text, start, end)


def _in_a_row_of_numbers(text: str, start: int, end: int) -> bool:
    return bool(_NUMBER_BEFORE.search(text, max(0, start - 4), start) or _NUMBER_AFTER.match(text, end))


def _spaced_north_american(text: str, start: int, end: int) -> Span | None:
    number = phonenumbers.PhoneNumber(1, int(digits(text[start:end])))
    if _in_a_row_of_numbers(text, start, end) or not phonenumbers.is_valid_number(number):
        return None
    return _familiar(text, start, end)


def _trunk_prefixed(text: str, start: int, end: int) -> Span | None:
    if _in_a_row_of_numbers(text, start, end):
        return None
    span = _familiar(text, start, end)
    return span if span and _is_assigned_somewhere(int(digits(text[start:end]))) else None


def _is_assigned_somewhere(national_number: int) -> bool:
    return any(
        phonenumbers.is_valid_number_for_region(phonenumbers.PhoneNumber(code, national_number), region)
        for region, code in _TRUNK_REGIONS.items()
    )


RULES = (
    Rule(
        "phone",
        "International phone number",
        rf"{EDGE}((?:\+|\(\+|00[1-9]\d{{0,2}}[ -])\(?\d(?:(?:[ ./-]|\) ?|\)-| ?\()?\d){{6,16}})",
        _international,
    ),
    Rule("phone", "North American phone number", f"{EDGE}({_NORTH_AMERICAN})", _familiar),
    Rule("phone", "Labelled phone number", f"{EDGE}(?:{_LEAD_IN})({_NUMBER})", _after_a_label),
    Rule("phone", "Labelled phone number", f"{EDGE}({_NUMBER}){_LABEL_AFTER}", _familiar),
    Rule("phone", "Labelled phone number", f"{EDGE}{_VERB_LEAD_IN}({_NUMBER})", _after_a_verb),
    Rule("phone", "North American phone number", f"{EDGE}({_SPACED})", _spaced_north_american),
    Rule("phone", "National phone number", f"{EDGE}({_TRUNK_PREFIXED})", _trunk_prefixed),
)
