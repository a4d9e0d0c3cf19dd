"""Cuts out of a text every string that could be an anchor. The matcher has the last word on a hit."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from ipaddress import IPv6Address
from itertools import chain, product, takewhile
from operator import eq

from console.text.matching.boundaries import is_boundary, script
from console.text.matching.folding import letters_of
from console.text.matching.reading import Reading, as_written, readings
from console.text.visible import hidden_runs

from .anchors import EXACT, IPV6, SYMBOLS

# The lengths of the anchors, by track.
Lengths = Mapping[str, Collection[int]]

_WORD = re.compile(b"x+")
_HEX_AND_COLONS = re.compile("[0-9a-f:]{3,}")
_NO_LETTER = re.compile(b" ")
# A dialling prefix, or a letter that means "and" or "to", is joined to what follows it.
_STARTS_ANYWHERE = ("DIGIT", "ARABIC", "HEBREW")
# How many words may stand between the two parts of a name.
_MIDDLE_WORDS = 3


def windows(texts: Iterable[str], lengths: Lengths) -> set[str]:
    """Quickest when like texts follow each other, as the versions of a memory do."""
    found: set[str] = set()
    longest = max(chain.from_iterable(lengths.values()), default=0)
    before = None
    for reading in chain.from_iterable(map(readings, texts)):
        found.update(_of_letters(_changed_part(reading, before, longest), lengths))
        found.update(_of_other_tracks(reading, lengths))
        before = reading
    return found


def _of_other_tracks(reading: Reading, lengths: Lengths) -> Iterator[str]:
    if SYMBOLS in lengths:
        starts = [gap.start() for gap in _NO_LETTER.finditer(reading.mask)]
        yield from _cut(reading.text, starts, lengths[SYMBOLS])
    if EXACT in lengths:
        yield from _around_hidden(reading.source, lengths[EXACT])
    if IPV6 in lengths:
        yield from _ipv6_addresses(reading.text)


def _changed_part(reading: Reading, before: Reading | None, longest: int) -> Reading:
    """Leaves out the beginning and the end that both have, but for what a window can reach."""
    if before is None or reading.layer.reveals_tags or before.layer.reveals_tags:
        return reading
    pieces = reading.source.split(" ")
    earlier = before.source.split(" ")
    first = _in_common(pieces, earlier)
    last = len(pieces) - _in_common(reversed(pieces[first:]), reversed(earlier))
    first -= _within_reach(reversed(pieces[:first]), longest)
    last += _within_reach(pieces[last:], longest)
    return as_written(" ".join(pieces[first:last]))


def _in_common(one: Iterable[str], other: Iterable[str]) -> int:
    return len(list(takewhile(bool, map(eq, one, other))))


def _within_reach(pieces: Iterable[str], longest: int) -> int:
    """How many pieces it takes to hold the longest window, and a name with words in its middle."""
    count = words = letters = 0
    for piece in pieces:
        if letters >= longest and words > _MIDDLE_WORDS:
            break
        count += 1
        if found := letters_of(piece):
            words += 1
            letters += len(found)
    return count


def _cut(text: str, starts: Collection[int], lengths: Collection[int]) -> Iterator[str]:
    return (text[start : start + length] for length in lengths for start in starts)


def _around_hidden(text: str, lengths: Collection[int]) -> Iterator[str]:
    for first, last in hidden_runs(text):
        for length in lengths:
            yield from _cut(text, range(max(first - length + 1, 0), last), [length])


def _ipv6_addresses(text: str) -> Iterator[str]:
    """Written in full. A label or a port may be joined to one by a colon."""
    for run in _HEX_AND_COLONS.findall(text):
        groups = run.split(":")
        for first, count in product(range(len(groups) - 2), range(3, 10)):
            with suppress(ValueError):
                yield IPv6Address(":".join(groups[first : first + count])).exploded


def _of_letters(reading: Reading, lengths: Lengths) -> Iterator[str]:
    letters = reading.letters
    words, starts, ends = _edges(reading)
    for start in starts:
        for length in lengths.get(script(letters[start]), ()):
            if start + length in ends:
                yield letters[start : start + length]
    for index, word in enumerate(words):
        wanted = lengths.get(script(word[0]), ())
        for later in words[index + 2 : index + 2 + _MIDDLE_WORDS]:
            if len(word) + len(later) in wanted:
                yield word + later


def _edges(reading: Reading) -> tuple[list[str], list[int], set[int]]:
    """The words, and the positions among the letters at which a match can start and end."""
    words = []
    starts = []
    ends = set()
    offset = 0
    for found in _WORD.finditer(reading.mask):
        first, last = found.span()
        word = reading.text[first:last]
        words.append(word)
        starts.append(offset)
        if not _is_plain(reading, first, last):
            for index in range(1, len(word)):
                if is_boundary(reading, first + index):
                    starts.append(offset + index)
                    ends.add(offset + index)
                elif script(word[index]) in _STARTS_ANYWHERE:
                    starts.append(offset + index)
        offset += len(word)
        ends.add(offset)
    return words, starts, ends


def _is_plain(reading: Reading, first: int, last: int) -> bool:
    """Most words can be seen at once to have no boundary inside."""
    word = reading.text[first:last]
    if not (word.isascii() and word.isalpha()) or reading.layer.reveals_tags:
        return False
    start, end = reading.source_span(first, last)
    return reading.source[start + 1 : end].islower()
