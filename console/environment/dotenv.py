"""`.env` as people write it. An error gives a line's number and never its text, which may be a key."""

import codecs
import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

_BLANK = re.compile(r"[^\S\n]*(#.*)?\n")
_NAME = re.compile(r"[^\S\n]*(?:(?i:export|set)[ \t]+|\$env:)?([A-Za-z_][\w.]*)[^\S\n]*=")
_OPENING = re.compile(r"[^\S\n]*([\"'“”„‘’])")
_COMMENT = re.compile(r"\s#.*")


def read_text(file: Path, label: str) -> str:
    """UTF-8, or the UTF-16 that PowerShell's `>` writes."""
    try:
        data = file.read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise ImproperlyConfigured(f"{label} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{label} is not UTF-8. Save it as UTF-8.") from None
    if "\0" in text:
        raise ImproperlyConfigured(
            f"{label} holds UTF-16, which PowerShell's >> appends, or is not text. Save it as UTF-8."
        )
    return re.sub(r"\r\n?", "\n", text)


def parse(text: str) -> dict[str, str]:
    """Values are literal: there are no escapes, and no variable is expanded."""
    text, at, values = f"{text}\n", 0, {}
    while at < len(text):
        if blank := _BLANK.match(text, at):
            at = blank.end()
        elif name := _NAME.match(text, at):
            values[name[1]], at = _value(text, name.end())
        else:
            raise _problem(text, at, "is not NAME=value")
    return values


def _value(text: str, at: int) -> tuple[str, int]:
    opening = _OPENING.match(text, at)
    if not opening:
        end = text.index("\n", at)
        return _COMMENT.sub("", text[at:end]).strip(), end
    if not opening[1].isascii():
        raise _problem(text, at, "has curly quotes. Use straight ones, or none")
    closing = re.compile(rf"{opening[1]}[^\S\n]*(#.*)?\n").search(text, opening.end())
    # Only other programs' values, such as certificates, span lines. Without this, a forgotten quote
    # would swallow the settings after it.
    if not closing or re.search(r"\n.*(CONSOLE_\w+|DATABASE_URL)\s*=", text[at : closing.start()]):
        raise _problem(text, at, "has a quote that is not closed, or text after the closing quote")
    return text[opening.end() : closing.start()], closing.end()


def _problem(text: str, at: int, what: str) -> ImproperlyConfigured:
    number = text.count("\n", 0, at) + 1
    return ImproperlyConfigured(f"Line {number} of .env {what}.")
