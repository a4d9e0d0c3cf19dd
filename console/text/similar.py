"""Groups texts that are nearly the same. MinHash nominates, and exact Jaccard decides."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from rensa import RMinHash

THRESHOLD = 0.8
_HASHES, _PER_BAND, _SEED = 128, 4, 1
# Texts filled in from one template all nominate each other, so the work for each text is bounded.
_PER_BUCKET, _NOMINEES = 8, 3
_ESTIMATE_MARGIN = 0.12

# Thai, kana and Han are written without spaces, so each character counts as a word.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_PUNCTUATION = "!\"#'()*,-./:;?[]_`{|}"


class Likeness(NamedTuple):
    """`leader` is a position in the input."""

    leader: int
    share: float


def phrases(text: str) -> set[str]:
    """Every run of three words, ignoring case, spacing and punctuation."""
    spaced = text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)
    # Not `translate`, which is many times slower once a text has one accent.
    for mark in _PUNCTUATION:
        spaced = spaced.replace(mark, " ")
    words = spaced.casefold().split()
    if len(words) < 3:
        return {" ".join(words)} - {""}
    return set(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def jaccard(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0


def follow_leaders(texts: Iterable[str]) -> Iterator[Likeness]:
    """For each text, the earlier one that it is nearly the same as, or else itself.

    A text is compared only with leaders, so a chain of small changes never joins unlike texts.
    """
    leaders = _Leaders()
    for position, text in enumerate(texts):
        yield leaders.place(position, text)


class _Leaders:
    def __init__(self) -> None:
        self._texts: dict[int, str] = {}
        self._sketches: dict[int, RMinHash] = {}
        self._buckets: dict[int, list[int]] = defaultdict(list)

    def place(self, position: int, text: str) -> Likeness:
        if not (own := phrases(text)):
            return Likeness(position, 1)
        sketch = RMinHash(_HASHES, _SEED)
        sketch.update(list(own))
        bands = list(map(hash, enumerate(zip(*[iter(sketch.digest())] * _PER_BAND, strict=True))))
        for leader in self._nominees(sketch, bands):
            if (share := jaccard(own, phrases(self._texts[leader]))) >= THRESHOLD:
                return Likeness(leader, share)
        self._texts[position], self._sketches[position] = text, sketch
        for band in bands:
            if len(bucket := self._buckets[band]) < _PER_BUCKET:
                bucket.append(position)
        return Likeness(position, 1)

    def _nominees(self, sketch: RMinHash, bands: list[int]) -> Iterator[int]:
        votes = Counter(chain.from_iterable(filter(None, map(self._buckets.get, bands))))
        for leader, _ in votes.most_common(_NOMINEES):
            if sketch.jaccard(self._sketches[leader]) >= THRESHOLD - _ESTIMATE_MARGIN:
                yield leader
