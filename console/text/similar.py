"""Groups texts that are nearly the same. MinHash nominates, and exact Jaccard decides."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from rensa import RMinHash

THRESHOLD = 0.8
_HASHES = 128
_PER_BAND = 4
_SEED = 1
# Texts filled in from one template all nominate each other, so the work for each text is bounded.
_PER_BUCKET = 8
_NOMINEES = 3
_ESTIMATE_MARGIN = 0.12

# Thai, kana and Han are written without spaces, so each character counts as a word.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_PUNCTUATION = "!\"#'()*,-./:;?[]_`{|}"


class Likeness(NamedTuple):
    """The position of the first text in a group, and the share of phrases that this text has in common."""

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
    if not shared:
        return 0
    return shared / (len(one) + len(other) - shared)


def follow_leaders(texts: Iterable[str]) -> Iterator[Likeness]:
    """For each text, the earlier one that it is nearly the same as, or else itself.

    A text is compared only with leaders, so a chain of small changes never joins unlike texts.
    """
    leaders = _Leaders()
    for position, text in enumerate(texts):
        yield leaders.place(position, text)


def _bands(sketch: RMinHash) -> list[int]:
    """A hash of each few values of the sketch. Similar texts are likely to share one."""
    values = sketch.digest()
    return [hash((start, *values[start : start + _PER_BAND])) for start in range(0, _HASHES, _PER_BAND)]


class _Leaders:
    """The first text of each group, indexed by its bands."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}
        self._sketches: dict[int, RMinHash] = {}
        self._buckets: dict[int, list[int]] = defaultdict(list)

    def place(self, position: int, text: str) -> Likeness:
        own = phrases(text)
        if not own:
            return Likeness(position, 1)
        sketch = RMinHash(_HASHES, _SEED)
        sketch.update(list(own))
        bands = _bands(sketch)
        for leader in self._nominees(sketch, bands):
            share = jaccard(own, phrases(self._texts[leader]))
            if share >= THRESHOLD:
                return Likeness(leader, share)
        self._texts[position] = text
        self._sketches[position] = sketch
        for band in bands:
            bucket = self._buckets[band]
            if len(bucket) < _PER_BUCKET:
                bucket.append(position)
        return Likeness(position, 1)

    def _nominees(self, sketch: RMinHash, bands: list[int]) -> Iterator[int]:
        votes = Counter(chain.from_iterable(filter(None, map(self._buckets.get, bands))))
        for leader, _ in votes.most_common(_NOMINEES):
            if sketch.jaccard(self._sketches[leader]) >= THRESHOLD - _ESTIMATE_MARGIN:
                yield leader
