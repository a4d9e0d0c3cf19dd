"""The shape of a rule, and the checks on surrounding text that rules share."""

import re
from collections.abc import Callable
from typing import NamedTuple

Span = tuple[int, int]
Confirm = Callable[[str, int, int], Span | list[Span] | None]

# Unlike \b, this lets a value follow an underscore or an escape, as in file names, JSON and URLs.
EDGE = r"(?:^|[^A-Za-z0-9]|\\[nrt]|%(?:20|3[ADad]))"

_CONTEXT = 48
_CONTINUES = re.compile(r"[A-Za-z0-9]|[-.]\d")
_CONTINUED = re.compile(r"\d[-.]")
_ID_LABEL = re.compile(
    r"(?:(?<![a-z])(?:ids?|order|invoice|ticket|tracking|serial|sku|part|ref|reference|imei|isbn|ean|case"
    r"|build|run|job|batch|po|txn|transaction|account|timestamp|seed|model"
    r"|policy|parcel|shipment|item|product"
    r"|booking|confirmation|claim|contract|licen[cs]e|member(?:ship)?"
    r"|receipt|voucher|lot|quote|rma|asset|version"
    r"|(?:bestell|auftrags|rechnungs|kunden|artikel|sendungs|vertrags|serien)-?(?:nummer|nr)|bestellung"
    r"|auftrag|rechnung|artikel|aktenzeichen|vorgang)|(?-i:Id))"
    r"(?:[\W_]{1,2}(?:number|no|nr|code|is|was|ist|lautet)){0,2}[\W_]{0,5}\Z",
    re.IGNORECASE,
)


class Rule(NamedTuple):
    """An RE2 pattern whose only group is a candidate, which `confirm` rejects or turns into final spans.

    The pattern sees each non-ASCII character as `?`, but may spell one out in a word. To keep scanning
    linear, `confirm` may read only what it reports and a bounded amount of text around that.
    """

    kind: str
    label: str
    pattern: str
    confirm: Confirm


def before(text: str, start: int) -> str:
    return text[max(0, start - _CONTEXT) : start]


def after(text: str, end: int) -> str:
    return text[end : end + _CONTEXT]


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a number is whole, and not a piece of a decimal or of a longer identifier."""
    return not _CONTINUES.match(text, end) and not (start >= 2 and _CONTINUED.match(text, start - 2))


def labelled_as_id(text: str, start: int) -> bool:
    """Whether a word such as "order" or "invoice" introduces the number at `start`."""
    return bool(_ID_LABEL.search(text, max(0, start - 28), start))


def digits(value: str) -> str:
    return re.sub(r"[^0-9]", "", value)
