"""Numbers that can be checked: IBANs, payment cards and US Social Security numbers."""

import re
from functools import cache

from stdnum import iban, luhn, numdb
from stdnum.us import ssn

from .rules import EDGE, Rule, Span, after, before, digits, labelled_as_id, stands_alone

_CARD_WORD = re.compile(
    r"(?<![a-z])(?:(?:credit|debit|master)?cards?|visa|amex|maestro|discover|diners|jcb|cc|ccn|pan|cvv|cvc"
    r"|kreditkarte|karte|carte|tarjeta)(?![a-z])",
    re.IGNORECASE,
)
_ISSUED = re.compile(
    r"4\d{15}|(?:5[1-5]|2[3-6]|22[2-9]|27[0-2])\d{13,14}(?<=\d{16})|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}"
    r"|35(?:2[89]|[3-8]\d)\d{12}|(?:6011|64[4-9]\d|6[25]\d\d|220[0-4])\d{12}|62\d{17}"
)
_CARD_LAYOUTS = (
    re.compile(r"\d{12,19}(?!\d)"),
    re.compile(r"\d{4}([ .-])\d{4}\1\d{4}\1\d{1,4}(?!\d)"),
    re.compile(r"\d{4}([ .-])\d{4}\1\d{4}\1\d{4}\1\d{3}(?!\d)"),
    re.compile(r"\d{4}([ .-])\d{6}\1\d{4,5}(?!\d)"),
    re.compile(r"\d{4}([ .-])\d{4}\1\d{4}(?![ .-]?\d)"),
)
_IN_URL = re.compile(r"://\S*\Z")
_SSN_WORD = re.compile(r"(?<![a-z])(?:ssns?|ss#|social(?![ -]media)|tax ?(?:payer )?id)", re.IGNORECASE)


@cache
def _iban_layout(country: str) -> re.Pattern[str] | None:
    structure = numdb.get("iban").info(country)[0][1].get("bban")
    if not structure:
        return None
    length = sum(map(int, re.findall(r"\d+", structure)))
    return re.compile(rf"[A-Za-z]{{2}}\d\d(?:[ -]?[A-Za-z0-9]){{{length}}}(?![A-Za-z0-9])")


def _iban(text: str, start: int, _end: int) -> Span | None:
    layout = _iban_layout(text[start : start + 2].upper())
    if not layout:
        return None
    match = layout.match(text, start)
    if not match or not iban.is_valid(match[0], check_country=False):
        return None
    return match.span()


def _card(text: str, start: int, _end: int) -> Span | None:
    for layout in _CARD_LAYOUTS:
        match = layout.match(text, start)
        if match and stands_alone(text, *match.span()) and _is_card(text, *match.span()):
            return match.span()
    return None


def _is_card(text: str, start: int, end: int) -> bool:
    """One number in ten passes Luhn by chance, so it also takes a card word or an issuer's prefix."""
    number = digits(text[start:end])
    if len(set(number)) == 1 or not luhn.is_valid(number):
        return False
    leading = before(text, start)
    grouped_like_a_card = end - start > len(number) and _ISSUED.fullmatch(number)
    if labelled_as_id(text, start) and not grouped_like_a_card:
        return bool(_CARD_WORD.search(leading[-16:]))
    if _ISSUED.fullmatch(number):
        return not _IN_URL.search(leading) or bool(_CARD_WORD.search(leading))
    return bool(_CARD_WORD.search(leading) or _CARD_WORD.search(after(text, end)[:16]))


def _ssn(text: str, start: int, end: int) -> Span | None:
    if not stands_alone(text, start, end) or not ssn.is_valid(digits(text[start:end])):
        return None
    if labelled_as_id(text, start) and not _SSN_WORD.search(before(text, start)):
        return None
    return start, end


RULES = (
    Rule(
        "iban",
        "IBAN",
        rf"{EDGE}([A-Za-z]{{2}}\d\d)(?:[A-Za-z0-9]{{11}}|(?:[ -][A-Za-z0-9]{{4}}){{2}})",
        _iban,
    ),
    Rule("card", "Payment card number", rf"{EDGE}(\d{{4}})(?:\d{{8}}|[ .-]\d{{4,6}}[ .-]\d{{4}})", _card),
    Rule("ssn", "Social Security number", rf"{EDGE}(\d{{3}}-\d\d-\d{{4}})", _ssn),
    Rule(
        "ssn",
        "Social Security number",
        rf"{EDGE}(?i:ssn|social[ _]security|social is)[^\d\n]{{0,24}}(\d{{3}}[ .]?\d\d[ .]?\d{{4}})",
        _ssn,
    ),
)
