"""Group and show the values that were found."""

import ipaddress
import re
import unicodedata

from console.text.matching import json_letters

from .hidden import count_hidden
from .phones import international_form, without_extension
from .rules import digits
from .tokens import public_prefix

_DOTS = "••••"
_NORTH_AMERICAN = re.compile(r"1?([2-9]\d{9})")


def canonical(kind: str, value: str) -> str:
    """A form that different spellings of one value share. It is as sensitive as the value."""
    if kind in ("secret", "hidden"):
        return value
    value = unicodedata.normalize("NFKC", json_letters(value).text).strip()
    match kind:
        case "card" | "ssn":
            return digits(value)
        case "iban" | "id_document":
            return re.sub(r"[\W_]", "", value).upper()
        case "phone":
            return _canonical_phone(without_extension(value))
        case "ip":
            return _canonical_ip(value)
        case "address":
            return " ".join(re.findall(r"\w+", value.casefold()))
        case _:
            return " ".join(value.lower().split())


def _canonical_phone(value: str) -> str:
    international = international_form(value)
    if international:
        return international
    # Other national numbers do not say which country they are in, so they stay national.
    north_american = _NORTH_AMERICAN.fullmatch(digits(value))
    return f"+1{north_american[1]}" if north_american else digits(value)


def _canonical_ip(value: str) -> str:
    try:
        return str(ipaddress.ip_address(value))
    except ValueError:
        return value.lower()


def _mask_email(address: str) -> str:
    name, _, domain = address.partition("@")
    # One letter would give away too much of a very short name.
    initial = name[0] if len(name) > 2 else ""
    return f"{initial}{_DOTS}@{domain[:1]}{_DOTS}"


def mask(kind: str, value: str) -> str:
    """Enough to tell findings apart, and too little to use. Nothing of a password is shown."""
    plain = canonical(kind, value)
    match kind:
        case "secret":
            return public_prefix(value) + _DOTS * 2
        case "hidden":
            count = count_hidden(value)
            return "1 hidden character" if count == 1 else f"{count} hidden characters"
        case "injection" | "health":
            return f"{len(value.split())}-word passage"
        case "card":
            return f"{_DOTS} {plain[-4:]}"
        case "iban":
            return f"{plain[:2]}{_DOTS} {plain[-2:]}"
        case "phone" | "id_document":
            return f"{_DOTS} {plain[-2:]}"
        case "ssn":
            return "•••-••-••••"
        case "email":
            return _mask_email(plain)
        case "ip":
            return re.split(r"(?<=[.:])", plain)[0] + _DOTS
        case _:
            return _DOTS * 2
