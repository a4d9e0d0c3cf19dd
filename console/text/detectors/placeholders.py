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
    r"|(?:tiger|guest|hunter2|masterkey)\Z|.{0,12}(?:abc-?def|abc-?123|123-?456|foo_?bar)"
    r"|(?:[a-z]+[_-])*(?:password|secret|token)(?:[_-](?:[a-z]+|\d+))+\Z",
    re.IGNORECASE,
)
_STOCK_USER = re.compile(
    r"(?:user(?:name)?\W{1,6}|://)(?:alice|bob|(?:jane|john)[._]?doe|foo|(?:my|some)_?user)\b",
    re.IGNORECASE,
)
_USER = re.compile(r"(?:user(?:name)?\W{1,6}|://)(\w+)", re.IGNORECASE)
_USER_REACH = 60
# Names and addresses that are set aside for documentation, or that nobody's server has.
_EXAMPLE_HOST = re.compile(
    r"(?:://(?:[^\s/@]{1,80}@)?|(?:host(?:name)?|server)\W{1,6})"
    r"(?:(?:[\w-]+\.){0,4}example\.(?:com|org|net)|1\.2\.3\.4"
    r"|(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d+)(?![\w.-])",
    re.IGNORECASE,
)
_OWN_MACHINE = re.compile(r"@(?:localhost|127\.0\.0\.1)(?![\w.-])")
_HOST_REACH = 100
_AS_LETTERS = str.maketrans("03@$", "oeas")
_SIMPLE = re.compile(r"[a-z0-9]{1,12}")
_PROGRAM = re.compile(r"```(?:[cm]?[jt]sx?|javascript|typescript|py|python|ruby|go|java|php|rust|csharp)\b")
_LONGEST_LISTING = 20_000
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
    """Whether a program listing has a stock value, or a simple one for a stock user or an example's host.

    Anywhere else it counts as a secret, because people do choose passwords such as `secret123`. The exception
    is a stock one in a URL for localhost, as in `amqp://guest:guest@localhost`.
    """
    value = text[start:end]
    lead = text[max(0, start - _USER_REACH) : start]
    has_stock_user = _STOCK_USER.search(lead) or value in _USER.findall(lead)
    is_stock = _STOCK.match(value) or _STOCK.match(value.translate(_AS_LETTERS))
    if is_stock and _OWN_MACHINE.match(text, end):
        return True
    has_example_host = _EXAMPLE_HOST.search(text, max(0, start - _HOST_REACH), end + _HOST_REACH)
    if not (is_stock or ((has_stock_user or has_example_host) and _SIMPLE.fullmatch(value))):
        return False
    fence = text.rfind("```", max(0, start - _LONGEST_LISTING), start)
    return fence >= 0 and bool(_PROGRAM.match(text, fence))
