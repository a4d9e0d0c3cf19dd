"""Whether a sentence is worded like other texts, in any language that puts spaces between words."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from console.text import shapes

_WORD = re.compile(r"\w+")
_LEAST_TEXTS_WITH_A_PAIR = 3
_LEAST_PAIRS = 2


class Usual:
    """The pairs of neighbouring words in some texts. It is made of their words, so never store it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts_with: Counter[tuple[str, str]] = Counter()
        for text in texts:
            self._texts_with.update(set(_pairs(text)))

    def is_unlike(self, sentence: str) -> bool:
        """Whether most of its pairs are rare. Names, dates and ids do not count."""
        parts = shapes.template(sentence).replace("#", shapes.GAP).split(shapes.GAP)
        pairs = [pair for part in parts for pair in _pairs(part)]
        rare = [pair for pair in pairs if self._texts_with[pair] < _LEAST_TEXTS_WITH_A_PAIR]
        return len(rare) >= _LEAST_PAIRS and len(rare) * 2 > len(pairs)


def _pairs(text: str) -> Iterable[tuple[str, str]]:
    return pairwise(_WORD.findall(text.lower()))
