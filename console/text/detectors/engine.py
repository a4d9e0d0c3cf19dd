"""Run the rules: one pass over the text picks the few that can match, and only those run."""

import re
from collections.abc import Iterable, Iterator

import re2

from . import addresses, hidden, injection, numbers, passwords, phones, tokens
from .kinds import Hit
from .rules import Rule

# Where two values overlap, the earlier rule wins: an IBAN's digits are not also a card.
_RULES = (*tokens.RULES, *passwords.RULES, *numbers.RULES, *addresses.RULES, *phones.RULES, *injection.RULES)

_ASCII = bytes(range(128))
_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")


def _options(megabytes: int) -> re2.Options:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = megabytes << 20
    return options


def _compile_selector() -> re2.Set:
    selector = re2.Set.SearchSet(_options(megabytes=48))
    for rule in _RULES:
        selector.Add(rule.pattern.encode())
    # RE2 reports a failed search as "no match". This always matches, which tells the two apart.
    selector.Add(b"^")
    selector.Compile()
    return selector


_SELECTOR = _compile_selector()
_PATTERNS = {rule: re2.compile(rule.pattern.encode(), _options(megabytes=8)) for rule in _RULES}


def detect(text: str) -> list[Hit]:
    """Every finding in a memory's content or path, by position. Hits of one kind never overlap."""
    hits: list[Hit] = []
    if not text.isascii():
        unusual = _without_ascii(text)
        if hidden.count_hidden(unusual):
            hits += hidden.find(text)
        for lookalike in set(_LOOKALIKE.findall(unusual)):
            text = text.replace(lookalike, _LOOKALIKES[lookalike])
    # One byte a character, so RE2's offsets are character offsets.
    data = text.encode("ascii", "replace")
    found = [hit for rule in _select(data) for hit in _apply(rule, text, data)]
    if found:
        hits += _without_overlaps((hit for hit in found if hit.kind != "injection"), len(text))
        hits += _without_overlaps((hit for hit in found if hit.kind == "injection"), len(text))
    return sorted(hits, key=lambda hit: (hit.start, hit.end, hit.kind))


def _without_ascii(text: str) -> str:
    """Many times faster than searching the whole text for rare characters."""
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def _select(data: bytes) -> Iterable[Rule]:
    matched = _SELECTOR.Match(data)
    if not matched:
        return _RULES
    return [_RULES[index] for index in sorted(matched)[:-1]]


def _apply(rule: Rule, text: str, data: bytes) -> Iterator[Hit]:
    pattern = _PATTERNS[rule]
    position = 0
    while match := pattern.search(data, position):
        start, position = match.span(1)
        if span := rule.confirm(text, start, position):
            yield Hit(rule.kind, *span, rule.label)
            position = span[1]


def _without_overlaps(hits: Iterable[Hit], length: int) -> Iterator[Hit]:
    taken = bytearray(length)
    for hit in hits:
        if taken.find(1, hit.start, hit.end) < 0:
            taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
            yield hit
