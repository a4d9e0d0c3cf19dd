"""Takes the bullets, quotes and punctuation of a pasted list off a term."""

import re

from .folding import fold, is_optional_mark

_BULLET = re.compile(r"(?:[-*+>–—]\s+(?:\[[ xX]\]\s+)?|[•◦▪●‣·・]\s*)")
_NUMBERING = re.compile(r"[0-9]{1,3}[.)]\s+")
_REST_OF_DATE = re.compile(r"(?:[^\W\d]+|[0-9]{1,2})\.?\s+[0-9]{2,4}")
_PHONE_WITH_SPACED_PREFIX = re.compile(r"(?:\+|[0-9]{2,3}[.)])\s+[0-9][0-9\s().-]*")
_SCHEME = re.compile(r"mailto:([^?]*@[^?]*)(?:\?.*)?|tel:\s*([+(0-9].*)", re.IGNORECASE)
_PAIRS = {"<>", "()", "[]", "“”", "‘’", "„“", "«»", "「」", '""', "''", "``", "**", "__"}


def trim(text: str) -> str:
    """Drops space and invisible characters, such as a BOM, from both ends."""
    start = 0
    end = len(text)
    while start < end and _is_blank(text[start]):
        start += 1
    while start < end and _is_blank(text[end - 1]) and not is_optional_mark(text[end - 1]):
        end -= 1
    return text[start:end]


def _is_blank(char: str) -> bool:
    return not fold(char).strip()


def without_bullet(line: str) -> str:
    if _PHONE_WITH_SPACED_PREFIX.fullmatch(line):
        return line
    if bullet := _BULLET.match(line):
        return line[bullet.end() :]
    numbering = _NUMBERING.match(line)
    if numbering and not _REST_OF_DATE.fullmatch(line, numbering.end()):
        return line[numbering.end() :]
    return line


def unwrapped(text: str) -> str:
    """The text without brackets or quotes around it, punctuation after it, or `mailto:` before it."""
    previous = None
    while text != previous:
        previous = text
        text = text.rstrip(",;.，；、。").strip()
        if text.count(":") == 1:
            text = text.removesuffix(":")
        if text[:1] + text[-1:] in _PAIRS:
            text = text[1:-1].strip()
        if scheme := _SCHEME.fullmatch(text):
            text = scheme[1] or scheme[2]
    return text
