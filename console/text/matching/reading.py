"""One way to read a text: folded, with a way back to the positions in the original."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise

from .escapes import Layer, Span, layers
from .folding import fold, folded_ends, is_optional_mark, letter_mask, letters_of, symbols_of

LINE_BREAK = re.compile(r"\r\n?|\n")
_GAP = re.compile(b" +")
_LOOKUPS_BEFORE_INDEXING = 16


def search_form(text: str) -> str:
    """The folded letters and digits of the text, then of each decoding that differs, with spaces between."""
    return _form(layers(text))


def search_symbols(text: str) -> str:
    """What the search form leaves out: each symbol of the text and of its decodings, once."""
    return _symbols(layers(text))


def search_form_and_symbols(text: str) -> tuple[str, str]:
    """Decodes the text once for both."""
    decodings = layers(text)
    return _form(decodings), _symbols(decodings)


def _form(decodings: list[Layer]) -> str:
    return " ".join(dict.fromkeys(letters_of(layer.text) for layer in decodings))


def _symbols(decodings: list[Layer]) -> str:
    return "".join(sorted({symbol for layer in decodings for symbol in symbols_of(layer.text)}))


class Reading:
    """Rules look for their key in `letters`, and judge each hit by its surroundings in `text`.

    As `letters` is part of the search form, the prefilter cannot lose what a rule finds this way.
    """

    def __init__(self, layer: Layer, decoded: Layer | None = None) -> None:
        self.source = layer.text
        self.letters = letters_of(layer.text)
        self.layer = layer
        self._decoded = decoded
        self._text: str | None = None
        self._mask = b""
        self._ends: Sequence[int] = []
        self._blank_lines: list[int] | None = None
        self._letter_positions: list[int] = []
        self._lookups = 0

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = fold(self.source)
        return self._text

    @property
    def mask(self) -> bytes:
        if not self._mask:
            self._mask = letter_mask(self.text)
        return self._mask

    def find(self, key: str, confirm: Callable[["Reading", int, int], Span | None]) -> Iterator[Span]:
        """Calls `confirm` at each place whose letters spell the key, and yields the spans it returns."""
        index = self.letters.find(key)
        while index >= 0:
            span = confirm(self, self._position(index), self._position(index + len(key) - 1) + 1)
            if span:
                yield span
                index += len(key)
            else:
                index += 1
            index = self.letters.find(key, index)

    def gaps(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Each run of separators, with the number of letters between `start` and it."""
        skipped = start
        for gap in _GAP.finditer(self.mask, start, end):
            yield gap.start() - skipped, self.text[gap.start() : gap.end()]
            skipped += gap.end() - gap.start()

    def has_blank_line(self, start: int, end: int) -> bool:
        """Whether a line without letters lies between two letters."""
        if self._blank_lines is None:
            breaks = [found.start() for found in LINE_BREAK.finditer(self.text)]
            self._blank_lines = [line[0] for line in pairwise(breaks) if self.mask.find(b"x", *line) < 0]
        return bisect_right(self._blank_lines, start) < bisect_right(self._blank_lines, end - 1)

    def written(self, index: int) -> str:
        """The character that `text[index]` was folded from, or nothing past the end."""
        index = self._source_index(index)
        return self.source[index : index + 1]

    @property
    def is_decoded_further(self) -> bool:
        return self._decoded is not None

    def is_edge_of_hidden_text(self, index: int) -> bool:
        """Whether visible text meets text that was hidden in tag characters, just before `text[index]`."""
        if not self.layer.reveals_tags:
            return False
        before = self.layer.was_tag(self._source_index(index - 1))
        return before != self.layer.was_tag(self._source_index(index))

    def is_overruled(self, start: int, end: int) -> bool:
        return self._decoded is not None and self._decoded.overrules(*self.source_span(start, end))

    def original_span(self, start: int, end: int) -> Span:
        return self.layer.original_span(*self.source_span(start, end))

    def source_span(self, start: int, end: int) -> Span:
        if self.source.isascii():
            return start, end
        end = self._source_index(end - 1) + 1
        while end < len(self.source) and is_optional_mark(self.source[end]):
            end += 1
        return self._source_index(start), end

    def _source_index(self, index: int) -> int:
        if self.source.isascii():
            return index
        self._ends = self._ends or folded_ends(self.source)
        return bisect_right(self._ends, index)

    def _position(self, letter: int) -> int:
        # Most texts have a hit or two, for which counting is several times cheaper than an index.
        self._lookups += 1
        if self._lookups <= _LOOKUPS_BEFORE_INDEXING:
            return _count_to(self.mask, letter)
        if not self._letter_positions:
            self._letter_positions = list(compress(range(len(self.mask)), self.mask.replace(b" ", b"\0")))
        return self._letter_positions[letter]


def _count_to(mask: bytes, letters: int) -> int:
    """The position in the mask of the letter that has this many letters before it."""
    position = mask.find(b"x")
    while letters:
        end = position + letters
        letters -= mask.count(b"x", position, end)
        position = mask.find(b"x", end)
    return position


def readings(text: str) -> list[Reading]:
    """The text as written, then each of its decodings."""
    found = layers(text)
    result = []
    for layer, following in pairwise(found):
        if following.decodes(layer):
            result.append(Reading(layer, decoded=following))
        else:
            result.append(Reading(layer))
    result.append(Reading(found[-1]))
    return result


def as_written(text: str) -> Reading:
    return Reading(Layer(text))
