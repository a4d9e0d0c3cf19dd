"""E-mail and IP addresses, which match only whole: a longer address is someone else's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv6Address

from .boundaries import is_boundary, script
from .escapes import Span
from .folding import fold, letters_of
from .reading import Reading
from .rule import Rule, SpelledRule
from .words import Shape, has_same_gaps, shape_of

_LABEL = r"(?:[A-Za-z0-9-]|[^\x00-\x7f\s])+"
EMAIL = re.compile(rf"""[^\s@<>()\[\],;:"/\\]{{1,64}}@(?:{_LABEL}\.)+(?![0-9]){_LABEL}""")
IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
_IPV4_TERM = re.compile(rf"{IPV4.pattern}(?:[:/][0-9]{{1,5}})?")

_MAX_EMAIL_LENGTH = 254
_CONTEXT = 200
_LOCAL_PART_JOINER = re.compile(r"(?:[.+-]|_+|(?<=\b[od])')?\Z")
_QUERY_VALUE = re.compile(r"[?&][\w.\[\]-]+=[^\s&?]*\Z")
_MORE_LABELS = re.compile(r"(?:(?:\.|-+)[a-z0-9]+)+")
# Those that also follow `.com` or `.co` as a country, like `pl` and `py`, are left out, except for `md`.
_FILE_EXTENSION = re.compile(
    "[0-9]+|7z|asc|backup|bak|cfg|conf|crt|csv|dat|db|docx?|eml|gif|gpg|gz|html?|ics|ini|jpe?g|js|jsonl?|key|lock"
    "|log|markdown|mbox|mdx?|msg|ndjson|notes?|old|orig|pdf|pem|png|pptx?|pub|rst|rtf|sql|sqlite|svg|tar|te?xt|tgz"
    "|tmp|toml|ts|tsv|vcf|webp|xlsx?|xml|ya?ml|zip"
)
_EARLIER_GROUP = re.compile(r"(?:(?<![a-z0-9])[0-9a-f]{1,4}:|::|[a-z0-9])\Z")
_LATER_GROUP = re.compile(r"[a-z0-9]|\.[0-9]|::")
_NEXT_GROUP = re.compile(r":[0-9a-f]{1,4}(?![a-z0-9])")


@dataclass(frozen=True, repr=False)
class Email(SpelledRule):
    shape: Shape

    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        if not has_same_gaps(reading, start, end, self.shape.gaps):
            return None
        if not reading.text.endswith(self.shape.lead, 0, start):
            return None
        first = script(reading.text[start])
        start -= len(self.shape.lead)
        if _has_longer_local_part(reading.text, start, first) or _has_longer_domain(reading, end):
            return None
        return start, end


def _has_longer_local_part(text: str, start: int, first_script: str) -> bool:
    found = _LOCAL_PART_JOINER.search(text, max(start - 4, 0), start)
    joiner = found[0] if found else ""
    before = start - len(joiner) - 1
    if before < 0 or script(text[before]) not in ("LATIN", "DIGIT", first_script):
        return False
    # In a query string a plus sign is a space.
    return not (joiner == "+" and _QUERY_VALUE.search(text, max(start - _CONTEXT, 0), start))


def _has_longer_domain(reading: Reading, end: int) -> bool:
    if not is_boundary(reading, end):
        return True
    more = _MORE_LABELS.match(reading.text, end, end + _CONTEXT)
    if not more or _starts_sentence(reading, end):
        return False
    return not all(_FILE_EXTENSION.fullmatch(label.split("-")[0]) for label in more[0].split(".")[1:])


def _starts_sentence(reading: Reading, end: int) -> bool:
    """Whether a sentence follows with no space, as in `ann@example.com.Thanks`."""
    word = "".join(reading.written(end + offset) for offset in range(1, 5))
    return reading.text[end] == "." and word.isalpha() and word.istitle() and len(word) == 4


@dataclass(frozen=True, repr=False)
class Ipv4(SpelledRule):
    shape: Shape

    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        before = reading.text[max(start - 2, 0) : start]
        after = reading.text[end : end + 2]
        if re.search(r"[0-9]\.?\Z", before) or re.match(r"\.?[0-9]", after):
            return None
        if not has_same_gaps(reading, start, end, self.shape.gaps):
            return None
        return start, end


@dataclass(frozen=True, repr=False)
class Ipv6(Rule):
    groups: tuple[str, ...]
    spellings: re.Pattern[str]

    @property
    def keys(self) -> list[str]:
        return [group for group in dict.fromkeys(self.groups) if group != "0"]

    def spans(self, reading: Reading) -> Iterator[Span]:
        if all(key in reading.letters for key in self.keys):
            for found in self.spellings.finditer(reading.text):
                if _is_whole_ipv6(found):
                    yield reading.original_span(*found.span())


def _is_whole_ipv6(found: re.Match[str]) -> bool:
    text = found.string
    start, end = found.span()
    if _LATER_GROUP.match(text, end) or _EARLIER_GROUP.search(text, max(start - 5, 0), start):
        return False
    # After all eight groups, one more can only be a port.
    return "::" not in found[0] or not _NEXT_GROUP.match(text, end)


def _ipv6(address: IPv6Address) -> Ipv6:
    groups = tuple(f"{int(address) >> shift & 0xFFFF:x}" for shift in range(112, -1, -16))
    padded = [f"0{{0,{4 - len(group)}}}{group}" for group in groups]
    spellings = [":".join(padded)] + [
        f"{':'.join(padded[:start])}::{':'.join(padded[end:])}"
        for start in range(8)
        for end in range(start + 1, 9)
        if set(groups[start:end]) == {"0"}
    ]
    pattern = re.compile(f"(?:{'|'.join(spellings)})(?![0-9a-f])")
    return Ipv6(letters_of(address.compressed), groups, pattern)


def address_rules(term: str) -> list[Rule]:
    """The rules for a term that is an address, or none."""
    folded = fold(term)
    shape = shape_of(term)
    if len(folded) <= _MAX_EMAIL_LENGTH and EMAIL.fullmatch(folded) and shape.letters and not shape.trail:
        return [Email(shape.letters, shape)]
    if _IPV4_TERM.fullmatch(folded):
        return [Ipv4(shape.letters, shape)]
    try:
        address = IPv6Address(folded.removeprefix("[").removesuffix("]"))
    except ValueError:
        return []
    if dotted := IPV4.search(folded):
        return [_ipv6(address), *address_rules(dotted[0])]
    if address.scope_id:
        return []
    return [_ipv6(address)]
