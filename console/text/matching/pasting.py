"""Finds the terms in a line as people paste it, from a list, a mail header or a spreadsheet."""

import re

from .addresses import EMAIL, address_rules
from .folding import fold
from .phones import number_rules

_BULLET = re.compile(r"(?:[-*+>–—]\s+(?:\[[ xX]\]\s+)?|[•◦▪●‣·・]\s*)")
_NUMBERING = re.compile(r"[0-9]{1,3}[.)]\s+")
_REST_OF_DATE = re.compile(r"(?:[^\W\d]+|[0-9]{1,2})\.?\s+[0-9]{2,4}")
_PHONE_WITH_SPACED_PREFIX = re.compile(r"(?:\+|[0-9]{2,3}[.)])\s+[0-9][0-9\s().-]*")
_SCHEME = re.compile(r"mailto:([^?]*@[^?]*)(?:\?.*)?|tel:\s*([+(0-9].*)", re.IGNORECASE)
_PAIRS = {"<>", "()", "[]", "“”", "‘’", "„“", "«»", "「」", '""', "''", "``", "**", "__"}
_NAME = re.compile(r"(?:[^\W\d_]|[^\x00-\x7f]|[\s.,'-])+")
_DELIMITED_EMAIL = re.compile(rf"(?<![^\s<(,;])(?:mailto:)?({EMAIL.pattern})(?![^\s>),;])")


def trim(text: str) -> str:
    """Drops space and invisible characters, such as a BOM, from both ends."""
    visible = [index for index, char in enumerate(text) if fold(char).strip()]
    return text[visible[0] : visible[-1] + 1] if visible else ""


def terms_in(line: str) -> list[str]:
    line = _without_bullet(trim(line))
    bare = _unwrapped(line)
    if address_rules(bare) or number_rules(bare, whole=True):
        return [bare]
    if mailboxes := _mailboxes(line) or _mailboxes(bare):
        return mailboxes
    if _is_name(bare) or " " in bare:
        return [bare]
    # The quotes or comma may be part of a secret. If so they go with it, and if not it is still found.
    return list(dict.fromkeys([bare, line]))


def _is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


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
        if text[:1] + text[-1:] in _PAIRS:
            text = text[1:-1].strip()
        if scheme := _SCHEME.fullmatch(text):
            text = scheme[1] or scheme[2]
    return text


def _mailboxes(line: str) -> list[str]:
    """The addresses in a line, and the names before them. A label such as `Email:` is no name."""
    pieces = _DELIMITED_EMAIL.split(line)
    if len(pieces) == 1:
        return []
    names = [name for piece in pieces[::2] if (name := _name_in(piece))]
    return [*map(_unwrapped, pieces[1::2]), *names]


def _name_in(piece: str) -> str:
    name = _unwrapped(piece.rpartition(":")[2].strip(" \t<>(),;-"))
    is_display_name = piece.endswith(("<", "("))
    return name if is_display_name or len(name.split()) > 1 and name.istitle() else ""
