"""Finds the terms in a line as people paste it, from a list, a mail header or a spreadsheet."""

import re

from .addresses import EMAIL, address_rules
from .folding import fold, is_optional_mark, letters_of
from .phones import number_rules

_BULLET = re.compile(r"(?:[-*+>–—]\s+(?:\[[ xX]\]\s+)?|[•◦▪●‣·・]\s*)")
_NUMBERING = re.compile(r"[0-9]{1,3}[.)]\s+")
_REST_OF_DATE = re.compile(r"(?:[^\W\d]+|[0-9]{1,2})\.?\s+[0-9]{2,4}")
_PHONE_WITH_SPACED_PREFIX = re.compile(r"(?:\+|[0-9]{2,3}[.)])\s+[0-9][0-9\s().-]*")
_SCHEME = re.compile(r"mailto:([^?]*@[^?]*)(?:\?.*)?|tel:\s*([+(0-9].*)", re.IGNORECASE)
_PAIRS = {"<>", "()", "[]", "“”", "‘’", "„“", "«»", "「」", '""', "''", "``", "**", "__"}
_NAME = re.compile(r"[A-Za-z\s.,'\x80-\U0010ffff-]+")
_QUOTED = re.compile(r"""(["'`]).*\1[,;.]?""")
_DELIMITED_EMAIL = re.compile(rf"(?<![^\s<(,;])(?:mailto:)?({EMAIL.pattern})(?![^\s>),;])")


def trim(text: str) -> str:
    """Drops space and invisible characters, such as a BOM, from both ends."""
    start, end = 0, len(text)
    while start < end and not fold(text[start]).strip():
        start += 1
    while start < end and not fold(text[end - 1]).strip() and not is_optional_mark(text[end - 1]):
        end -= 1
    return text[start:end]


def terms_in(line: str) -> list[str]:
    line = _without_bullet(trim(line))
    bare = _unwrapped(line)
    if address_rules(bare) or number_rules(bare, whole=True):
        return [bare]
    if mailboxes := _mailboxes(line) or _mailboxes(bare):
        return mailboxes
    if _NAME.fullmatch(bare) or " " in bare or _QUOTED.fullmatch(fold(line)):
        return [bare]
    # The brackets or comma may be part of a secret. If so they go with it, and if not it is still found.
    return list(dict.fromkeys([bare, line]))


def _without_bullet(line: str) -> str:
    if _PHONE_WITH_SPACED_PREFIX.fullmatch(line):
        return line
    if bullet := _BULLET.match(line):
        return line[bullet.end() :]
    numbering = _NUMBERING.match(line)
    if numbering and not _REST_OF_DATE.fullmatch(line, numbering.end()):
        return line[numbering.end() :]
    return line


def _unwrapped(text: str) -> str:
    previous = None
    while text != previous:
        previous, text = text, text.rstrip(",;.，；、。").strip()
        if text.count(":") == 1:
            text = text.removesuffix(":")
        if text[:1] + text[-1:] in _PAIRS:
            text = text[1:-1].strip()
        if scheme := _SCHEME.fullmatch(text):
            text = scheme[1] or scheme[2]
    return text


def _mailboxes(line: str) -> list[str]:
    """The addresses in a line, and the names and numbers beside them. A label such as `Email:` is neither."""
    pieces = _DELIMITED_EMAIL.split(line)
    if len(pieces) == 1:
        return []
    terms = [_unwrapped(address) for address in pieces[1::2]]
    for piece in pieces[::2]:
        rest = _unwrapped(piece.rpartition(": ")[2].strip(" \t<>(),;-"))
        is_name = piece.endswith(("<", "(")) or (" " in rest and rest.istitle())
        # What is not understood may be the rest of a secret, so then the whole line is a term too.
        if letters_of(rest):
            terms.append(rest if is_name or number_rules(rest, whole=True) else line)
    return list(dict.fromkeys(terms))
