"""Secrets with no format of their own, known by the words around them."""

import re
from typing import NamedTuple

from .placeholders import is_example, is_placeholder
from .rules import EDGE, Rule, Span, after, before

_PASSWORD = r"(?i:pass(?:word|wd|phrase|code|wort)|[_.-](?:pass|pwd?)|\bpwd?)"
_KEY = (
    r"(?i:secret|token|credentials?|apikey|_auth"
    r"|(?:api|access|secret|private|signing|encryption|account|master|auth|app|license)[ _-]?key(?:_base)?)"
)
_ASSIGNED = r"""["'`*\\\]]{0,3}(?: \([\w -]{1,24}\))?[ \t]{0,8}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,8}"""
_QUALIFIER = r"(?: (?:for|to|of|on)(?: [^\s:=]{1,40}){1,4}?)?"
_STATED = (
    rf"{_QUALIFIER}(?: (?:is|was)(?: now| still| set to)?:?| (?:was )?(?:changed|reset) to|:)[ \t]{{1,4}}"
)
# YAML puts a value on the next line after "|" or ">".
_YAML_BLOCK = r"""["']?: {1,8}[|>][+-]?[ \t]{0,8}\r?\n[ \t]{1,40}"""
_INTRODUCED = f"(?:{_YAML_BLOCK}|{_ASSIGNED}|{_STATED})"
# Only the value's first character: reading the rest here would hide a second assignment inside it.
_VALUE = r"(\S)"
_IN_TAG = rf">{_VALUE}[^<\n]*</"
_IN_LAST_CELL = r"[*`]* *\| *([^\s|])[^\s|]* *\| *(?:\r?\n|$)"
# Where a value stands after its label.
_PLACES = (f"{_INTRODUCED}{_VALUE}", _IN_TAG, _IN_LAST_CELL)
_ARGUMENTS = r"(?: +[^\s&|;]+)*? +"

_QUOTED = re.compile(r"""(\*\*|\\"|["'`])(?P<value>[^\r\n]{1,200}?)(?!(?<=\\)["']\w)\1""")
_BARE = re.compile(
    r"""(?P<value>(?:[^\s"'`\\&;<\]]+|\](?!\()|\\(?!n)|<(?!/)|[&;](?!\w[\w ]{0,20}=)"""
    r"""|(?<=\w)["'](?!s\b)(?=\w))++)"""
)
_CODE = re.compile(r"[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$|[=>|\\]|--")
_CALL = re.compile(r"[A-Za-z_][\w.:>-]*[(\[<{]")
# Code closes its bracket, or goes on in the next line. A generated password seldom does either.
_CALL_END = re.compile(r"[)\]>}](?![\w!@#$%^&])|[(\[<{,][ \t]*(?:[\r\n]|\Z)")
# In "PASSWORD= DEBUG=1" the password is empty.
_NEXT_VARIABLE = re.compile(r"[A-Z_]{3,40}=[^\s=]")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[_/' -][^\W\d_]+)*")
_IDENTIFIER = re.compile(r"pass|pwd|secret|token|key|hash|[_/]", re.IGNORECASE)
_MEASURE = re.compile(
    r"(?i)\d{1,3}\+?-?(?:char|digit|byte|bit|day)\w*|(?:sha|utf|argon|base|aes)-?\d.*|#\d{1,5}"
)
_CLAUSE_END = re.compile(r"[.,;!)]|</|[ \t]*(?:[\r\n#]|\Z)")
_DESCRIPTION = re.compile(
    r"\w+(?:ed|ing|ly|[ai]ble|ive|ory|ion|less|ent)|none|null|nil|undefined|true|false|str|bytes|text|bool"
    r"|boolean|number|object|buffer|optional|unknown|unset|empty|blank|wrong|(?:in)?correct|(?:in)?valid"
    r"|weak|strong|long|short|same|fine|good|safe|(?:in)?secure|private|public|hidden|known|given|shown|lost"
    r"|forgotten|stolen|taken|gone|stale|reset|random|default|temporary|necessary|here|there|below|above"
    r"|elsewhere|todo|value|prompt|field|input|unique|simple|complex|plaintext|bcrypt|1password|bitwarden"
    r"|lastpass|keychain|vault|okay|that|this|what|ready|done|over|auto|from|with|only|also|write-only",
    re.IGNORECASE,
)
_NOT_SECRET_NAME = re.compile(
    r"(?:page|next|continuation|pagination|cursor|sync|csrf|idempotency|public|publishable)[\w -]{0,16}\W*\Z",
    re.IGNORECASE,
)
_KEY_THAT_NAMES = re.compile(
    r"(?:CACHE|SORT|PARTITION|ROUTING|OBJECT|S3|LOCK|DEDUPE?|PROJECT|GPG|PUB|SITE)_KEY\W*\Z"
)
_LONG_KEY = re.compile(r"[\w+=-]{20,}")
# Badges and embedded pictures carry a plain `token` that is meant to be published.
_IMAGE_TOKEN = re.compile(r"\.(?:svg|png|jpe?g|gif|webp)\?(?:[\w=&-]*&)?(?:circle-)?token=\Z")
_STAND_IN_HOST = re.compile(r"@(?:(?:my|your|some)[_-]?)?host(?:name)?(?![\w.-])")
_LONGEST_VALUE = 512
_SHORTEST_PASSWORD = 4
_SHORTEST_KEY = 8
_SHORTEST_LETTERS_ONLY_KEY = 20


class _Value(NamedTuple):
    text: str
    span: Span
    quoted: bool


def _read_value(text: str, start: int) -> _Value | None:
    """The value at `start`, unless it is code, a placeholder or an example."""
    match = _QUOTED.match(text, start) or _BARE.match(text, start, start + _LONGEST_VALUE)
    if not match:
        return None
    if text.endswith("= ", 0, start) and _NEXT_VARIABLE.match(text, start):
        return None
    quoted = match.re is _QUOTED
    value = match["value"] if quoted else match["value"].rstrip(".,;:)]}*")
    if not value or is_placeholder(value) or _CODE.match(value):
        return None
    if not quoted and match["value"].endswith("..."):
        return None
    span = (match.start("value"), match.start("value") + len(value))
    found = _Value(value, span, quoted)
    if _is_call(text, found) or is_example(text, *span):
        return None
    return found


def _is_call(text: str, value: _Value) -> bool:
    if not _CALL.match(value.text):
        return False
    start, end = value.span
    rest = text[start : end if value.quoted else start + _LONGEST_VALUE].partition("\n")[0]
    return not re.search(r"\d", value.text) or bool(_CALL_END.search(rest))


def _password(text: str, start: int, _end: int) -> Span | None:
    found = _read_value(text, start)
    if not found:
        return None
    value, span, quoted = found
    if len(value) < _SHORTEST_PASSWORD or _MEASURE.fullmatch(value) or _DESCRIPTION.fullmatch(value):
        return None
    if value != value.strip() or value.count(" ") > 5 or not any(map(str.isalnum, value)):
        return None
    if not _PLAIN_WORDS.fullmatch(value):
        return span
    # A plain word could be the start of a sentence about the password.
    delimited = quoted or text[start - 1] == "=" or _CLAUSE_END.match(after(text, span[1]))
    return span if delimited and value.isascii() and not _IDENTIFIER.search(value) else None


def _key(text: str, start: int, _end: int) -> Span | None:
    found = _read_value(text, start)
    if not found or not _looks_generated(found.text):
        return None
    name = before(text, start)
    if _NOT_SECRET_NAME.search(name) or _IMAGE_TOKEN.search(name):
        return None
    return found.span


def _key_of_a_service(text: str, start: int, end: int) -> Span | None:
    """Many things have a `_KEY`, so its value must be long and its name must not say what else it is."""
    span = _key(text, start, end)
    if not span or _KEY_THAT_NAMES.search(before(text, start)):
        return None
    return span if _LONG_KEY.fullmatch(text, *span) else None


def _looks_generated(value: str) -> bool:
    if len(value) < _SHORTEST_KEY or " " in value or not value.isascii() or _MEASURE.fullmatch(value):
        return False
    if re.fullmatch(r"[\d:.,TZ+-]+|[a-z]+(?:[/._-](?:[a-z]+|v?\d{1,4}))+", value):
        return False
    if re.search(r"\d", value):
        return True
    capitals = sum(map(str.isupper, value)) / len(value)
    return len(value) >= _SHORTEST_LETTERS_ONLY_KEY and 0.3 < capitals < 0.7


def _literal_password(text: str, start: int, end: int) -> Span | None:
    if is_placeholder(text[start:end]) or is_example(text, start, end):
        return None
    if _STAND_IN_HOST.match(text, end):
        return None
    return start, end


RULES = (
    Rule(
        "secret",
        "Password in a URL",
        r"""://[^\s:/"'<>\[]*:([^\s/"'`]{3,100})@[\w\[]""",
        _literal_password,
    ),
    Rule(
        "secret",
        "Authorization header",
        r"(?:\b[Bb]earer|(?i:authorization\W{1,4}(?:basic|token))) (\S)",
        _key,
    ),
    Rule(
        "secret",
        "Password in a command",
        rf"""\bcurl{_ARGUMENTS}(?:-u|--user) ["']?[^\s:"']+:([^\s"'`]{{3,}})""",
        _literal_password,
    ),
    Rule(
        "secret",
        "Password in a command",
        rf"\b(?:(?:mysql|mariadb)[a-z-]*{_ARGUMENTS}-p|sshpass -p ?){_VALUE}",
        _password,
    ),
    *(Rule("secret", "Password", f"{_PASSWORD}{place}", _password) for place in _PLACES),
    Rule("secret", "Password", rf"{EDGE}(?:--)?[Pp]assword ([^\s\d]{{0,24}}\d)", _password),
    *(Rule("secret", "Key or token", f"{_KEY}{place}", _key) for place in _PLACES),
    Rule("secret", "Key or token", f"[A-Z0-9]_KEY{_ASSIGNED}{_VALUE}", _key_of_a_service),
)
