"""Dates of birth: a date beside a word such as "born", or under such a heading in a table."""

import re

from .columns import HEADING_END, HEADING_START, read_column
from .rules import EDGE, Rule, Span, before

_LABEL = (
    r"(?i:dates?[ _-]?of[ _-]?birth|birth[ _-]?(?:date|day)|b-?day|d\.?o\.?b|born"
    r"|geburts(?:datum|tag)(?:/-?ort)?"
    r"|geb(?:oren|\.?[ -]?dat(?:um)?|\.)|date de naissance|née? le|fecha de nacimiento|data di nascita"
    r"|geboortedatum)"
)
_MONTH = (
    r"(?:jan(?:uary?|vier)?|jänner|feb(?:ruary?|rero)?|février|mar(?:ch|s|zo)?|m(?:ä|a\u0308|ae)rz?|mrz"
    r"|a[pvb]r(?:il)?|ma[iy]o?|jun(?:e|io?)?|juin|jul(?:y|io?)?|juillet|aug(?:ust)?|août|agosto|enero"
    r"|sep(?:t(?:ember|i?embre)?)?|o[ck]t(?:ober|[ou]bre)?|nov(?:ember|i?embre)?|de[cz](?:ember)?|décembre"
    r"|diciembre)(?![a-zä])"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th|er)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?:{_YEAR}[-./]{_MONTH_NUMBER}[-./]{_DAY}"
    rf"|{_DAY}(?:[-/ ]|\. ?){_DAY}(?:[-/ ]|\. ?){_YEAR}|{_DAY}[-./]{_DAY}[-./]\d\d"
    rf"|{_DAY}[- ]?{_MONTH}-?(?:{_YEAR}|\d\d)"
    rf"|{_ORDINAL}(?:\. ?| of | de | ){_MONTH}(?:(?:\.?,?| de) (?:{_YEAR}|'?\d\d(?![ :]?\w)))?"
    rf"|{_MONTH}\.? (?:the )?{_ORDINAL}(?:,? (?:{_YEAR}|'\d\d))?"
    rf"|{_YEAR}[01]\d[0-3]\d|[0-3]\d[0-3]\d{_YEAR}"
    rf"|{_DAY}\.{_MONTH_NUMBER}\.|{_DAY}/{_DAY}|[01]\d-[0-3]\d)"
    r"(?![-./]?\d|(?!T\d)[a-z])",
    re.IGNORECASE,
)
_JOINING_WORD = (
    r"(?i:is|was|on|the|as|to|of|falls|file|record|given|listed|confirmed|verified|corrected|updated|changed"
    r"|should|be|policy|account|form|passport|wrong|incorrect|not|per|her|his|now|set|stated|says"
    r"|actually|reads|am|ist|war|der|den|lautet|laut|auf|korrigiert|wurde|sie|er|[a-z]{3,6}day)"
)
_NAME = r"[A-ZÄÖÜ][\w'-]{1,24}(?:,? [A-ZÄÖÜ][\w'-]{1,24}){0,2}"
_MARKS = r"""[ \t:=*_`"'|,.>(\\—-]"""
_GAP = re.compile(
    rf"(?:'s|\*{{0,2}} ?\((?![^()\n]{{0,12}}\d)[^()\n]{{1,24}}\)"
    rf"| (?:in|of|for|von|des|der) (?:(?:her|his|the|my) [a-z]{{2,12}}|{_NAME}))?"
    rf"(?:{_MARKS}{{1,4}}{_JOINING_WORD}\b){{0,7}}(?::\*{{0,2}}\r?\n)?{_MARKS}{{0,24}}"
)
_BEFORE_LABEL = re.compile(
    rf"(?: in {_NAME})? (?:geboren|Geburtstag(?![\w-])|is (?:her|his|my|their|{_NAME}) birthday(?! [a-z]))"
    r"| \((?i:dob|birthday|date of birth)\)"
)
_NOT_A_PERSON = re.compile(
    r"\b(?:project|company|idea|library|product|brand|app|tool|repo|startup|language|website|shop|firma"
    r"|projekt|idee|it|puppy|dog|cat)(?:'s)?(?: \d+\w\w)?(?: was| wurde)?(?: am)? \Z",
    re.IGNORECASE,
)


def _date_at(text: str, start: int) -> Span | None:
    date = _DATE.match(text, start)
    return date.span() if date else None


def _after_label(text: str, start: int, end: int) -> Span | None:
    gap = _GAP.match(text, end)
    if not gap or _NOT_A_PERSON.search(before(text, start)):
        return None
    return _date_at(text, gap.end())


def _before_label(text: str, start: int, _end: int) -> Span | None:
    """The German order of words: "am 12. März 1984 in Kiel geboren"."""
    for date in _DATE.finditer(text, max(0, start - 64), start):
        if _BEFORE_LABEL.match(text, date.end()) and not _NOT_A_PERSON.search(before(text, date.start())):
            return date.span()
    return None


def _after_sign(text: str, start: int, _end: int) -> Span | None:
    return _date_at(text, start)


def _in_column(text: str, start: int, _end: int) -> list[Span]:
    return read_column(text, start, _date_at)


RULES = (
    Rule("birth_date", "Date of birth", f"{EDGE}({_LABEL})", _after_label),
    Rule(
        "birth_date", "Date of birth", r"[ (]((?i:geboren|geburtstag|birthday|dob\)|date of))", _before_label
    ),
    Rule(
        "birth_date",
        "Date of birth",
        r"(?:(?:\(|, )b\. |turn(?:s|ed|ing) \d\d? on |(?:\(|[a-z], )\* ?)(\w)",
        _after_sign,
    ),
    Rule("birth_date", "Date of birth", f"{HEADING_START}({_LABEL}){HEADING_END}", _in_column),
)
