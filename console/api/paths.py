"""The API's rules for memory paths."""

import unicodedata

from console.api.limits import PATH_BYTES, PATH_SEGMENTS

_FORBIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def tidy(typed: str) -> str:
    """The path a person meant: trimmed, in NFC, with its leading slash."""
    path = unicodedata.normalize("NFC", typed.strip())
    return path if path.startswith("/") else f"/{path}"


def is_forbidden(char: str) -> bool:
    return unicodedata.category(char) in _FORBIDDEN_CATEGORIES


def problem(path: str) -> str | None:
    """Why the API would refuse this path. The reason never quotes the path."""
    if not path.startswith("/"):
        return "A path must start with a slash."
    if (size := len(path.encode(errors="replace"))) > PATH_BYTES:
        return f"The path is {size:,} bytes long, and the limit is {PATH_BYTES:,}."
    if not path.isprintable() and (bad := next(filter(is_forbidden, path), None)):
        return f"The path holds a control or invisible character (U+{ord(bad):04X})."
    segments = path[1:].split("/")
    if not segments[-1]:
        return "The path must end in a file name, not a slash."
    if "" in segments:
        return "The path has two slashes in a row."
    if "." in segments or ".." in segments:
        return "A path cannot have “.” or “..” as a folder or file name."
    if len(segments) > PATH_SEGMENTS:
        return f"The path is {len(segments)} levels deep, and the limit is {PATH_SEGMENTS}."
    if not unicodedata.is_normalized("NFC", path):
        return "The path is not in Unicode form NFC."
    return None


def ancestors(path: str) -> list[str]:
    """`/a/b/c.md` gives `/a` and `/a/b`: no memory may sit at either."""
    segments = path.split("/")
    return ["/".join(segments[:end]) for end in range(2, len(segments))]
