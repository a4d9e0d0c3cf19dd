"""Combines rules into the matcher that the rest of the console uses."""

from collections.abc import Iterable, Sequence
from itertools import chain, product
from math import prod

from .escapes import Span
from .reading import Reading, readings
from .rule import Rule

_MAX_KEY_LISTS = 16
_MAX_ALTERNATIVES = 800  # SQLite refuses an expression that is 1,000 deep.


class TermError(ValueError):
    """A term or query that cannot be used. The message is for the person, and never quotes it."""


class Matcher:
    """Finds search words or erasure terms. Each is a part, and has a rule for every way to write it.

    A text can match only if, for some list in `keys`, every key is in its search form.
    """

    def __init__(self, parts: Sequence[Sequence[Rule]], needs_all: bool = False) -> None:
        self._parts = parts
        self._needs_all = needs_all
        self.rules = list(chain.from_iterable(parts))
        # The sides of a search's `OR`.
        self.alternatives: list[Matcher] = [self]
        self.parts: list[Matcher] = [self]
        if len(parts) != 1:
            self.parts = [Matcher([part]) for part in parts]
        if needs_all:
            self.keys = _keys_for_all(parts)
        else:
            self.keys = _keys_for_any(self.rules)

    def spans(self, text: str) -> list[Span]:
        """Where any part occurs in the text, in order, merged where they overlap."""
        return merge(
            span for reading in readings(text) for rule in self.rules for span in rule.spans(reading)
        )

    def matches(self, *texts: str) -> bool:
        """Whether the texts between them hold every part of a search, or any part of an erasure."""
        missing = self._parts
        for reading in chain.from_iterable(map(readings, texts)):
            if self._needs_all:
                missing = [part for part in missing if not _occurs(part, reading)]
                if not missing:
                    return True
            elif _occurs(self.rules, reading):
                return True
        return False


class AnyOf(Matcher):
    """Matches what any one of several matchers does."""

    def __init__(self, alternatives: Sequence[Matcher]) -> None:
        super().__init__([part.rules for side in alternatives for part in side.parts])
        self.alternatives = list(alternatives)

    def matches(self, *texts: str) -> bool:
        return any(side.matches(*texts) for side in self.alternatives)


def _occurs(rules: Iterable[Rule], reading: Reading) -> bool:
    return any(any(rule.spans(reading)) for rule in rules)


def _keys_for_any(rules: Sequence[Rule]) -> list[list[str]]:
    """One list of keys for each rule, without those that a shorter list already covers."""
    if len(rules) > _MAX_ALTERNATIVES:
        return [[]]
    kept: list[list[str]] = []
    for keys in sorted((rule.keys for rule in rules), key=lambda keys: sum(map(len, keys))):
        form = " ".join(keys)
        if not any(all(key in form for key in shorter) for shorter in kept):
            kept.append(keys)
    return kept


def _keys_for_all(parts: Iterable[Sequence[Rule]]) -> list[list[str]]:
    choices: list[list[list[str]]] = []
    for choice in map(_keys_for_any, parts):
        # Leaving a part out only makes the prefilter less selective.
        if prod(map(len, choices)) * len(choice) <= _MAX_KEY_LISTS:
            choices.append(choice)
    return [list(dict.fromkeys(chain.from_iterable(chosen))) for chosen in product(*choices)]


def merge(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def near_misses(matcher: Matcher, text: str) -> list[Span]:
    """Where a term's letters occur outside any match, as `Ann Lee` does in `Joann Leeds`."""
    wanted = {rule.letters for rule in matcher.rules if rule.letters}
    hits = [
        reading.original_span(*hit)
        for reading in readings(text)
        for letters in wanted
        for hit in reading.find(letters, lambda _, start, end: (start, end))
    ]
    if not hits:
        return []
    matched = bytearray(len(text))
    for start, end in matcher.spans(text):
        matched[start:end] = b"x" * (end - start)
    return merge(hit for hit in hits if matched.find(b"x", *hit) < 0)
