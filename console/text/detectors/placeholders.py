"""Tell a stand-in for a secret from a secret."""

import re

_STAND_IN = re.compile(
    r"example|placeholder|redacted|change_?-?(?:me|it|this)|replace[_-]?(?:me|with)|x{5}|\*{3}|\.{3}|…|•"
    r"|(?:^|[_-])(?:your|dummy|sample|fake|insert)[_-]|^your|[_-]here$|^x+$",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"<.*>|<[a-z_-]+$|\[.*\]|\{.*\}|[$#%]?[{(\[]|\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:]+)$|%\w+%$|%s$"
    r"|[A-Z]+(?:_[A-Z0-9]+)+$|~?\.{0,2}/[A-Za-z][a-z._-]+(?:/|$)|[a-z]+://|arn:|vault:"
)
_NAMES_ITSELF = re.compile(
    r"(?:my|the|a|some|new|old|db|user|test|super|top|proxy|[_ -])*"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|foo|bar|baz|test|user(?:name)?|[_ -])+"
    r"|my[_-]?(?:password|secret|token|key)\d|abc|xyz|123|sample|dummy|fake|something",
    re.IGNORECASE,
)
_LONGEST_NAME = 24
# The longer a random value, the likelier it spells "xxxxx" or "-your-" by chance.
_SAMPLE = 60


def is_filler(value: str) -> bool:
    """Whether a token-shaped value was typed in for show: `xxxxxxxx`, `your-key-here`."""
    return bool(_STAND_IN.search(value[:_SAMPLE])) or len(set(value[-16:])) <= 2


def is_placeholder(value: str) -> bool:
    """Whether a value is filler, a reference to a secret kept elsewhere, or just the word for one."""
    return (
        is_filler(value)
        or bool(_REFERENCE.match(value))
        or (len(value) <= _LONGEST_NAME and bool(_NAMES_ITSELF.fullmatch(value)))
    )
