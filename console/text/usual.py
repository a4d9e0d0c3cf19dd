"""Whether a sentence is worded like other texts, in any language that puts spaces between words."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from console.text import shapes

_WORD = re.compile(r"\w+")
_LONG_WORD = re.compile(r"[^\W\d]{4,}")
_LEAST_TEXTS = 3
_LEAST_PAIRS = 2


class Usual:
    """The words, and the pairs of neighbouring words, in some texts. Never store it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts_with: Counter[tuple[str, str]] = Counter()
        self._texts_with_word: Counter[str] = Counter()
        for text in texts:
            self._texts_with_word.update(set(_LONG_WORD.findall(text.lower())))
            self._texts_with.update(set(_pairs(text)))

    def is_unlike(self, sentence: str) -> bool:
        """Whether over a third of its pairs are rare. Names, dates and ids do not count."""
        parts = shapes.template(sentence).replace("#", shapes.GAP).split(shapes.GAP)
        pairs = [pair for part in parts for pair in _pairs(part)]
        rare = [pair for pair in pairs if self._texts_with[pair] < _LEAST_TEXTS]
        return len(rare) >= _LEAST_PAIRS and len(rare) * 3 > len(pairs)

    def share_of_rare_words(self, sentence: str) -> float:
        """From 0 to 1, how far its subject is from theirs."""
        words = _LONG_WORD.findall(shapes.template(sentence).lower())
        return sum(self._texts_with_word[word] < _LEAST_TEXTS for word in words) / max(1, len(words))


def _pairs(text: str) -> Iterable[tuple[str, str]]:
    return pairwise(_WORD.findall(text.lower()))
