"""Checks on values that arrive from a caller. Each returns the value, or refuses with a 400."""

import re
from collections.abc import Collection

from console.api import limits, paths
from console.sandbox.errors import invalid
from console.sandbox.values import Json

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SHA256 = re.compile(r"[0-9a-f]{64}")


def text(value: object, field: str, *, most: int, least: int = 0) -> str:
    if not isinstance(value, str):
        raise invalid(f"{field}: a string is required.")
    if not least <= len(value) <= most:
        raise invalid(f"{field}: must be {least} to {most:,} characters long.")
    if not value.isascii() and _SURROGATE.search(value):
        raise invalid(f"{field}: must be valid Unicode.")
    return value


def optional_text(value: object, field: str, *, most: int, least: int = 0) -> str | None:
    if value is None:
        return None
    return text(value, field, most=most, least=least)


def identifier(value: object, field: str) -> str:
    return text(value, field, least=1, most=256)


def choice(value: object, field: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise invalid(f"{field}: must be one of {', '.join(options)}.")
    return value


def fields(value: object, field: str, allowed: Collection[str] | None = None) -> Json:
    if not isinstance(value, dict):
        raise invalid(f"{field}: an object is required.")
    if allowed is not None and not all(name in allowed for name in value):
        raise invalid(f"{field}: the only fields allowed are: {', '.join(allowed) or 'none'}.")
    return value


def items(value: object, field: str, *, most: int, least: int = 0) -> list[object]:
    if not isinstance(value, list) or not least <= len(value) <= most:
        raise invalid(f"{field}: a list of {least} to {most} items is required.")
    return value


def content(value: object) -> bytes:
    if not isinstance(value, str):
        raise invalid("content: a string is required.")
    try:
        encoded = value.encode()
    except UnicodeEncodeError:
        raise invalid("content: must be valid Unicode.") from None
    if len(encoded) > limits.CONTENT_BYTES:
        raise invalid(f"content: must be at most {limits.CONTENT_BYTES:,} bytes.")
    return encoded


def path(value: object) -> str:
    if not isinstance(value, str):
        raise invalid("path: a string is required.")
    problem = paths.problem(value)
    if problem:
        raise invalid(f"path: {problem}")
    return value


def path_prefix(value: str) -> str:
    if not value.endswith("/") or (value != "/" and paths.problem(value[:-1])):
        raise invalid("path_prefix: must be a path that ends in a slash.")
    return value


def sha256(value: object) -> str:
    if not isinstance(value, str) or not _SHA256.fullmatch(value):
        raise invalid("A content hash must be 64 lowercase hexadecimal characters.")
    return value


def store_name(value: object) -> str:
    name = text(value, "name", least=1, most=limits.STORE_NAME_CHARS)
    if _CONTROL.search(name):
        raise invalid("name: must not hold control characters.")
    return name


def metadata(value: object) -> Json:
    if value is None:
        return {}
    pairs = fields(value, "metadata")
    if len(pairs) > limits.METADATA_PAIRS:
        raise invalid(f"metadata: at most {limits.METADATA_PAIRS} pairs are allowed.")
    for key, item in pairs.items():
        text(key, "metadata key", least=1, most=limits.METADATA_KEY_CHARS)
        text(item, "metadata value", most=limits.METADATA_VALUE_CHARS)
    return pairs


def merged_metadata(old: Json, changes: object) -> Json:
    """Applies an update to metadata, in which null removes a key."""
    if changes is None:
        return old
    merged = old | fields(changes, "metadata")
    return metadata({key: value for key, value in merged.items() if value is not None})
