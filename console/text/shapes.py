"""What is left of a sentence or a path without the details that differ from one customer to the next."""

import re
from pathlib import PurePosixPath

GAP = "…"

_CURRENCY = r"(?:[€$£¥]|\b(?:EUR|USD|GBP|CHF)\b)"
_UNIT = rf"(?:{_CURRENCY}|%|k\b|[Ee]uros?\b|dollars?\b|pounds?\b|percent\b|Prozent\b)"
_FIGURE = r"\d(?:[\d.,]{0,20}\d)?"
_NAME = r"[A-ZÀ-Þ](?:[a-zß-ÿ]{1,20}|['’.])(?:-?[A-ZÀ-Þ][a-zß-ÿ]{1,20}){0,2}"
_DETAIL = re.compile(
    rf"(?P<amount>{_CURRENCY} ?{_FIGURE}k?|(?<![\w.,]){_FIGURE} ?{_UNIT}|(?<= ){_FIGURE}(?= [a-zA-Z]|\.?$))"
    r"|(?P<site>https?://[^\s/]{1,200})\S*"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,200}\w"
    r"|\d(?:[\d.,:/ -]{0,30}\d)?\w*"
    rf"|\b{_NAME}(?: {_NAME}){{1,2}}\b"
)
_CENTS = re.compile(r"[.,]\d{1,2}(?!\d)")
_DIGIT = re.compile(r"\d")
_DATE_OR_ID = re.compile(
    r"\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\b\d{1,2}[./]\d{1,2}[./]\d{2,4}|\b\d{1,2}:\d\d(?::\d\d)?"
    r"|(?:#|\b[A-Za-z]{1,10}[-_]?)\d[\w.]*|https?://\S+|\b\d{1,4}\.\d{1,2}\.[\dx]+|^\W{0,9}\d{1,3}[.)] "
)
_NUMBER = re.compile(_FIGURE)
_QUANTITY = re.compile(
    rf"{_FIGURE}|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|sixty|hundred|thousand"
    r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf|hundert|tausend)\b"
    r"|(?<=\d )(?:minute|hour|day|week|month|year|stunde|tag|woche|monat|jahr)"
)


def template(sentence: str) -> str:
    """Names, addresses, dates and ids become a gap. A link keeps its site, and an amount its size."""
    return " ".join(_DETAIL.sub(_without_detail, sentence).split())


def _without_detail(found: re.Match[str]) -> str:
    if found["amount"]:
        # Or a refund of €5,000 would be accepted unseen among those of €5.
        return _DIGIT.sub("#", _CENTS.sub("", found["amount"]))
    return (found["site"] or "") + GAP


def path_pattern(path: str) -> str:
    """`/tickets/*.md` for any such file in that folder. A file at the top keeps its name."""
    parts = PurePosixPath(path)
    if len(parts.parts) > 2:
        path = f"{parts.parent}/*{parts.suffix}"
    return re.sub(r"\d[\d-]*", "*", path)


def numbers(sentence: str) -> list[str]:
    """Its amounts and quantities. Dates, times, ids, versions and the number of a list's item are not."""
    return _QUANTITY.findall(_DATE_OR_ID.sub("", sentence).lower())


def without_numbers(sentence: str) -> str:
    return _NUMBER.sub("", sentence)
