"""Secrets with a published format: vendors' tokens, JSON Web Tokens and private keys."""

import re

import re2

from .placeholders import is_filler
from .rules import EDGE, Rule, Span

_ALNUM = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"

# Lengths are minimums: vendors lengthen their tokens, and a partly masked token would leak its end.
_FORMATS = {
    "Anthropic key": rf"sk-ant-[a-z]{{2,8}}\d\d-{_URLSAFE}{{20,}}",
    "OpenRouter key": r"sk-or-v1-[0-9a-f]{32,}",
    "OpenAI key": rf"sk-(?:proj|svcacct|admin)-{_URLSAFE}{{20,}}|sk-{_ALNUM}{{32,}}",
    "AWS access key ID": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "GitHub token": rf"gh[pousr]_{_ALNUM}{{30,}}|github_pat_\w{{40,}}",
    "GitLab token": (
        rf"gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat)-{_URLSAFE}{{20,}}(?:\.\w\w\.[a-z0-9]{{9}})?"
    ),
    "Slack token": r"(?:xox[abeprs]|xapp)-\d+-[A-Za-z0-9-]{10,}",
    "Slack webhook": rf"https://hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{{16,}}{_ALNUM}{{16}}",
    "Discord webhook": rf"https://discord(?:app)?\.com/api/webhooks/\d+/{_URLSAFE}{{40,}}",
    "Stripe key": rf"[sr]k_(?:live|test)_{_ALNUM}{{16,}}|whsec_[A-Za-z0-9+/]{{24,}}",
    "Google API key": rf"AIza{_URLSAFE}{{35,}}",
    "Google OAuth secret": rf"GOCSPX-{_URLSAFE}{{24,}}|ya29\.(?:c\.)?{_URLSAFE}{{30,}}",
    "npm token": rf"npm_{_ALNUM}{{36,}}",
    "PyPI token": rf"pypi-AgE{_URLSAFE}{{50,}}",
    "SendGrid key": rf"SG\.{_URLSAFE}{{20,}}\.{_URLSAFE}{{40,}}",
    "Twilio key": r"SK[0-9a-f]{32}\b",
    "Hugging Face token": rf"hf_{_ALNUM}{{30,}}",
    "Groq key": rf"gsk_{_ALNUM}{{40,}}",
    "Docker Hub token": rf"dckr_[po]at_{_URLSAFE}{{24,}}",
    "DigitalOcean token": r"do[por]_v1_[0-9a-f]{64,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}",
    "Databricks token": r"dapi[0-9a-f]{32,}",
    "Vault token": rf"hv[sbr]\.{_URLSAFE}{{24,}}",
    "Linear key": rf"lin_api_{_ALNUM}{{32,}}",
    "Notion token": rf"ntn_{_ALNUM}{{40,}}",
    "Atlassian token": r"ATATT3[A-Za-z0-9_=-]{40,}",
    "Telegram bot token": rf"\d{{8,10}}:AA{_URLSAFE}{{33,}}",
    "age secret key": r"AGE-SECRET-KEY-1[A-Z0-9]{58,}",
    "JSON Web Token": rf"eyJ{_URLSAFE}{{10,}}\.eyJ{_URLSAFE}{{8,}}\.{_URLSAFE}{{16,}}",
}

_ANY_FORMAT = re2.compile("|".join(_FORMATS.values()).encode())
_PREFIX = re.compile(r"sk-ant-|[sr]k_(?:live|test)_|AKIA|ASIA|AIza|eyJ|SG\.|(?!dapi)[a-z]{2,7}[_-]")
_WORDS = re.compile(r"[a-z]+(?:[_-][a-z]+){3,}")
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
    return prefix[0] if prefix and _ANY_FORMAT.fullmatch(value.encode("ascii", "replace")) else ""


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


RULES = (
    Rule("secret", "Private key", f"(-----BEGIN {_KEY_LABEL})", _private_key),
    *(_rule(label, pattern) for label, pattern in _FORMATS.items()),
)
