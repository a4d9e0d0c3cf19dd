"""Reads `.env`. An error gives a line's number and never its text, which may be a key."""

import io
import re
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

# django-environ would print any other line in a warning, or keep a comment or a quote in the value.
_READ_RIGHT = re.compile(r"""(#.*)?|(export )?[A-Za-z_0-9]+=('.*'|"[^\\]*"|(?!\s*["'“”‘’])((?!\s#).)*)""")


def read_text(file: Path, label: str) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ImproperlyConfigured(f"{label} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{label} is not UTF-8. Save it as UTF-8.") from None


def parse(text: str) -> dict[str, str]:
    lines = [line.strip() for line in text.splitlines()]
    for number, line in enumerate(lines, 1):
        if "\0" in line or not _READ_RIGHT.fullmatch(line):
            raise ImproperlyConfigured(
                f"Line {number} of .env is not NAME=value. Write it in UTF-8, with no space around = and no "
                "comment after the value. Put a value that needs quotes in straight single ones."
            )

    class Values(environ.Env):  # type: ignore[misc]
        ENVIRON: dict[str, str] = {}

    Values.read_env(io.StringIO("\n".join(lines)))
    return Values.ENVIRON
