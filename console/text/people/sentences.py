"""Divides running text into sentences, from a position onwards."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from console.text.structure import Part, PartKind, Span

from . import words
from .source import Source

_BREAK = re.compile(r"""(?P<stop>[.!?]+)[)*_]*\s+|(?:\\n|\n)\s*""")
_LAST_WORD = re.compile(r"(?<![\w@-])(?:[^\W\d_]{1,4}|[0-9]{1,2})\Z")
_ABBREVIATIONS = words.TITLES | {
    "nr",
    "st",
    "str",
    "tel",
    "ca",
    "bzw",
    "etc",
    "vs",
    "jr",
    "sr",
    "ggf",
    "inkl",
}
_LONGEST = 1000
# Every mention is followed this far and no further, which keeps a long text from taking quadratic time.
MOST_SENTENCES = 40
MOST_CHARACTERS = 4000
_LINES = (PartKind.LINE, PartKind.ITEM)


class Sentence(NamedTuple):
    """It ends before its full stop. `part` is the line, item, cell's row or value that holds it."""

    start: int
    end: int
    part: Part
    opens_line: bool

    @property
    def span(self) -> Span:
        return self.start, self.end


def split(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentences of a span. None runs over the end of a line."""
    for found in _BREAK.finditer(text, start, end):
        if not _is_abbreviation(text, found):
            yield from _trimmed(text, start, found.start())
            start = found.end()
    yield from _trimmed(text, start, end)


def _is_abbreviation(text: str, stop: re.Match[str]) -> bool:
    word = _LAST_WORD.search(text, max(stop.start() - 5, 0), stop.start())
    if word is None or stop["stop"] != "." or "\n" in stop[0]:
        return False
    if word[0].isdecimal():
        return bool(
            re.match(r"[0-9]|Jan|Feb|Mär|Apr|Ma|Ju|Aug|Sep|Okt|Nov|Dez", text[stop.end() : stop.end() + 3])
        )
    return len(word[0]) == 1 or word[0].lower() in _ABBREVIATIONS


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    length = len(text[start:end].rstrip(".!? \t\r"))
    if length:
        yield start, start + length


def onwards(source: Source, position: int) -> Iterator[Sentence]:
    """The sentence at a position and those after it, up to a heading, a table or the end of a value."""
    return islice(_sentences(source, position), MOST_SENTENCES)


def _sentences(source: Source, position: int) -> Iterator[Sentence]:
    # Twice as far as a passage may reach, so that it is found again once its names have been replaced.
    horizon = position + 2 * MOST_CHARACTERS
    for part, (first, last) in _stretches(source, position):
        if first >= horizon:
            return
        spans = _sentences_of(source, (first, last))
        for index in range(bisect_right(spans, position, key=lambda span: span[1]), len(spans)):
            start, end = spans[index]
            if start >= horizon:
                return
            is_cut = start <= position - _LONGEST
            yield Sentence(max(start, position - _LONGEST), min(end, horizon), part, index == 0 or is_cut)


def _sentences_of(source: Source, stretch: Span) -> list[Span]:
    return source.remember(("sentences", stretch), lambda: list(split(source.text, *stretch)))


def _stretches(source: Source, position: int) -> Iterator[tuple[Part, Span]]:
    part = source.outline.at(position)
    if part.kind in _LINES and part.head[0] <= position < part.head[1] and not _is_row(source, part):
        yield from _lines_from(source, part)
    elif field := source.field_at(position):
        yield part, (field.start, field.end)
    elif part.kind == PartKind.VALUE and part.inside and part.inside[0] <= position:
        yield part, part.inside


def _is_row(source: Source, part: Part) -> bool:
    return source.text.startswith("|", part.head[0])


def _lines_from(source: Source, first: Part) -> Iterator[tuple[Part, Span]]:
    every = source.remember(
        "lines", lambda: [part for part in source.outline.root.walk() if part.kind in _LINES]
    )
    yield first, first.head
    previous = first
    for index in range(bisect_right(every, first.start, key=lambda part: part.start), len(every)):
        part = every[index]
        if source.text[previous.head[1] : part.start].strip():
            return
        yield part, part.head
        previous = part
