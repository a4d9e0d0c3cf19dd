"""Finds a rule's own words, or its pattern."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from console.models import Rule
from console.models.findings import CUSTOM
from console.text.detectors import Hit
from console.text.matching import Matcher, for_pieces, search_form
from console.text.matching.matcher import merge

# More would only fill the database: a pattern such as `\w+` matches every word.
MOST_HITS = 200
_CACHED = 64


class BadPattern(ValueError):
    pass


@lru_cache(maxsize=_CACHED)
def compile_pattern(pattern: str) -> Any:
    options = re2.Options()
    # Its log would quote the pattern.
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0]
        raise BadPattern(cause.decode(errors="replace") if isinstance(cause, bytes) else cause) from None


@lru_cache(maxsize=_CACHED)
def _matchers(words: str) -> list[Matcher]:
    return for_pieces(words.splitlines()).parts


def hits(rule: Rule, text: str) -> list[Hit]:
    spans = _word_spans(rule.words, text) if rule.words else _pattern_spans(rule.pattern, text)
    return [Hit(CUSTOM, start, end, rule.id) for start, end in islice(spans, MOST_HITS)]


def _word_spans(words: str, text: str) -> Iterator[tuple[int, int]]:
    form = search_form(text)
    possible = [
        word for word in _matchers(words) if any(all(key in form for key in keys) for keys in word.keys)
    ]
    return iter(merge(span for word in possible for span in word.spans(text)))


def _pattern_spans(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    # RE2 refuses a lone surrogate. Its replacement is one character too, so offsets stay.
    matches = compile_pattern(pattern).finditer(text.encode(errors="replace").decode())
    return (match.span() for match in islice(matches, MOST_HITS) if match.group().strip())
