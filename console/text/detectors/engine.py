"""Run rules over a text: one pass picks the few that can match, and only those run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import re2

from console.text.matching import json_letters
from console.text.matching.folding import without_ascii

from . import (
    births,
    documents,
    health,
    hidden,
    injection,
    internet,
    numbers,
    passwords,
    phones,
    postal,
    postal_any_street,
    postal_types,
    tokens,
)
from .kinds import PASSAGES, Hit
from .rules import Rule

_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
# How a pattern's letter can look in the data: composed, decomposed, or typed without its accent.
_SPELLINGS = str.maketrans(
    {"ä": r"(?:a?\?|ae)", "ö": r"(?:o?\?|oe)", "ü": r"(?:u?\?|ue)", "ß": r"(?:\?|ss)", "é": r"(?:e?\?|e)"}
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def _options(megabytes: int) -> re2.Options:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = megabytes << 20
    return options


class RuleSet:
    """Rules that are compiled together, so that one pass tells which of them can match."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules

    # Compiling waits for the first text, as most commands scan none.
    @cached_property
    def _sources(self) -> list[bytes]:
        spelt = [rule.pattern.translate(_SPELLINGS) for rule in self._rules]
        return [_NOT_ASCII.sub(r"\\?", pattern).encode("ascii") for pattern in spelt]

    @cached_property
    def _patterns(self) -> list[Any]:
        return [re2.compile(source, _options(megabytes=8)) for source in self._sources]

    @cached_property
    def _selector(self) -> re2.Set:
        selector = re2.Set.SearchSet(_options(megabytes=32))
        for source in self._sources:
            selector.Add(source)
        # RE2 reports a failed search as "no match". This always matches, which tells the two apart.
        selector.Add(b"^")
        selector.Compile()
        return selector

    def find(self, text: str) -> list[Hit]:
        """Every hit, in the order of the rules. Hits of different rules may overlap."""
        # One byte a character, so RE2's offsets are character offsets.
        data = text.encode("ascii", "replace")
        return [hit for index in self._select(data) for hit in self._apply(index, text, data)]

    def _select(self, data: bytes) -> Iterable[int]:
        matched = self._selector.Match(data)
        if not matched:
            return range(len(self._rules))
        return sorted(matched)[:-1]

    def _apply(self, index: int, text: str, data: bytes) -> Iterator[Hit]:
        rule = self._rules[index]
        position = 0
        while match := self._patterns[index].search(data, position):
            start, position = match.span(1)
            confirmed = rule.confirm(text, start, position) or []
            spans = confirmed if isinstance(confirmed, list) else [confirmed]
            for span in spans:
                yield Hit(rule.kind, *span, rule.label)
                position = max(position, span[1])


_POSTAL_RULES = RuleSet((*postal.RULES, *postal_types.RULES, *postal_any_street.RULES))
# Where two values overlap, the earlier rule wins: an IBAN's digits are not also a card.
# One set of all the rules would be slower: RE2 would build a state for each mix of half-matched rules.
_RULE_SETS = (
    RuleSet((*tokens.RULES, *passwords.RULES, *numbers.RULES, *internet.RULES)),
    RuleSet((*births.RULES, *documents.RULES, *phones.RULES)),
    _POSTAL_RULES,
    RuleSet(health.RULES),
    RuleSet(injection.RULES),
)


def detect(text: str) -> list[Hit]:
    """Every finding in a memory's content or path, by position. Hits of one kind never overlap."""
    found = _find(_RULE_SETS, text)
    hits = _without_overlaps([hit for hit in found if hit.kind not in PASSAGES], len(text))
    # A passage must not hide a value inside it.
    for kind in PASSAGES:
        hits += _without_overlaps([hit for hit in found if hit.kind == kind], len(text))
    if hidden.count_hidden(without_ascii(text)):
        hits += hidden.find(text)
    return sorted(hits, key=_position)


def find_addresses(text: str) -> list[Hit]:
    """The postal addresses in a text, by position."""
    return sorted(_without_overlaps(_find([_POSTAL_RULES], text), len(text)), key=_position)


def _find(rule_sets: Iterable[RuleSet], text: str) -> list[Hit]:
    """Programs write `ß` or `+` in JSON as an escape, so the rules read it decoded."""
    read = json_letters(text)
    plain = _without_lookalikes(read.text)
    found = [hit for rules in rule_sets for hit in rules.find(plain)]
    return [Hit(hit.kind, *read.original_span(hit.start, hit.end), hit.rule) for hit in found]


def _position(hit: Hit) -> tuple[int, int, str]:
    return hit.start, hit.end, hit.kind


def _without_lookalikes(text: str) -> str:
    """The text with plain spaces, dashes, quotes and digits. Every character keeps its offset."""
    for lookalike in set(_LOOKALIKE.findall(without_ascii(text))):
        text = text.replace(lookalike, _LOOKALIKES[lookalike])
    return text


def _without_overlaps(hits: list[Hit], length: int) -> list[Hit]:
    """Drop each hit that overlaps one before it in the list."""
    if len(hits) < 2:
        return hits
    taken = bytearray(length)
    kept = []
    for hit in hits:
        if taken.find(1, hit.start, hit.end) < 0:
            taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
            kept.append(hit)
    return kept
