"""Secrets with a published format: vendors' tokens, JSON Web Tokens and private keys."""

import re

import re2

from .placeholders import is_filler
from .rules import EDGE, Rule, Span
from .vendors import FORMATS, MARKED_FORMATS

_ANY_FORMAT = re2.compile("|".join(FORMATS.values()).encode())
_PREFIX = re.compile(r"sk-ant-|[sr]k_(?:live|test|prod)_|AKIA|ASIA|AIza|eyJ|SG\.|(?!dapi|pat)[a-z]{2,7}[_-]")
_WORDS = re.compile(r"[a-z]+(?:[_-][a-z]+){3,}")
_LONGEST_BEFORE_MARK = 76
_LONGEST_AFTER_MARK = 210
_KEY_LABEL = r"(?:[A-Z0-9]+ ){0,2}PRIVATE KEY(?: BLOCK)?-----"
# Keys are also pasted into JSON strings and quoted in Markdown.
_KEY_GAP = r"""(?:[\s>"',]|\\[nr]){1,40}+"""
_KEY_HEADERS = rf"(?:{_KEY_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{1,100}}+){{0,4}}+"
_BASE64 = "[A-Za-z0-9+/=]"
_KEY_BODY = re.compile(
    rf"{_KEY_HEADERS}(?:{_KEY_GAP})?{_BASE64}{{16,}}+(?:{_KEY_GAP}{_BASE64}{{16,}}+)*+"
    rf"(?:(?:{_KEY_GAP}{_BASE64}{{1,15}}+){{0,2}}(?:\.\.\.)?(?:{_KEY_GAP})?-----END {_KEY_LABEL})?"
)


def public_prefix(value: str) -> str:
    """The start of a vendor's token, which every token of that type shares. Empty for other secrets."""
    prefix = _PREFIX.match(value)
    if prefix and _ANY_FORMAT.fullmatch(value.encode("ascii", "replace")):
        return prefix[0]
    return ""


def _token(text: str, start: int, end: int) -> Span | None:
    value = text[start:end]
    return None if is_filler(value) or _WORDS.fullmatch(value) else (start, end)


def _structured_token(text: str, start: int, end: int) -> Span | None:
    """These begin with a long fixed or structured part, so only the end says whether they are real."""
    return None if is_filler(text[end - 16 : end]) else (start, end)


def _private_key(text: str, start: int, end: int) -> Span | None:
    body = _KEY_BODY.match(text, end)
    return (start, body.end()) if body else None


def _rule(label: str, pattern: str) -> Rule:
    confirm = _structured_token if pattern.startswith(("https", "eyJ")) else _token
    return Rule("secret", label, f"{EDGE}({pattern})", confirm)


def _marked_rule(label: str, mark: str, pattern: str) -> Rule:
    # Without its edges, any long enough piece of base64 would hold such a token by chance.
    whole = re.compile(rf"(?:(?<![A-Za-z0-9+/])|(?<=\\n))(?:{pattern})(?![A-Za-z0-9+/])", re.ASCII)

    def around_mark(text: str, start: int, end: int) -> Span | None:
        for token in whole.finditer(text, max(0, start - _LONGEST_BEFORE_MARK), end + _LONGEST_AFTER_MARK):
            if token.start() <= start < token.end():
                return _token(text, *token.span())
        return None

    return Rule("secret", label, f"({mark})", around_mark)


RULES = (
    Rule("secret", "Private key", f"(-----BEGIN {_KEY_LABEL})", _private_key),
    *(_rule(label, pattern) for label, pattern in FORMATS.items()),
    *(_marked_rule(label, *patterns) for label, patterns in MARKED_FORMATS.items()),
)
