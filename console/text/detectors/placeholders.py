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
_STOCK = re.compile(
    r"(?:my|su?o*per|top|test|auth)?[_-]?(?:secret|pass(?:word)?|pwd|test|token|key)[_-]?(?:\d|1234?5?)?!?\Z"
    r"|(?:tiger|guest)\Z|.{0,12}(?:abc-?def|abc-?123|123-?456|foo_?bar)"
    r"|(?:[a-z]+[_-])*(?:password|secret|token)(?:[_-](?:[a-z]+|\d+))+\Z",
    re.IGNORECASE,
)
_STOCK_USER = re.compile(
    r"(?:user(?:name)?\W{1,6}|://)(?:alice|bob|(?:jane|john)[._]?doe|foo|(?:my|some)_?user)\b",
    re.IGNORECASE,
)
_USER = re.compile(r"(?:user(?:name)?\W{1,6}|://)(\w+)", re.IGNORECASE)
_USER_REACH = 60
_AS_LETTERS = str.maketrans("03@$", "oeas")
_SIMPLE = re.compile(r"[a-z0-9]{1,12}")
_PROGRAM = re.compile(r"```(?:[cm]?[jt]sx?|javascript|typescript|py|python|ruby|go|java|php|rust|csharp)\b")
_LONGEST_LISTING = 4000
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


def is_example(text: str, start: int, end: int) -> bool:
    """Whether a stock value such as `secret123`, or a stock user's simple one, is in a program listing.

    Anywhere else it counts as a secret, because people do choose such passwords.
    """
    value = text[start:end]
    lead = text[max(0, start - _USER_REACH) : start]
    has_stock_user = _STOCK_USER.search(lead) or value in _USER.findall(lead)
    is_stock = _STOCK.match(value) or _STOCK.match(value.translate(_AS_LETTERS))
    if not (is_stock or (has_stock_user and _SIMPLE.fullmatch(value))):
        return False
    fence = text.rfind("```", max(0, start - _LONGEST_LISTING), start)
    return fence >= 0 and bool(_PROGRAM.match(text, fence))
