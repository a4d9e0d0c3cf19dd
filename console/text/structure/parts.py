"""The pieces of a text that can be removed whole, and edits to a text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

Span = tuple[int, int]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class PartKind(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    BLOCK = "block"  # lines with no blank one between them
    LINE = "line"
    ITEM = "item"
    ROW = "row"
    RECORD = "record"  # a mapping, a TOML table or an XML element
    LIST = "list"  # a list in data
    VALUE = "value"  # a scalar in data


class Field(NamedTuple):
    """A labelled value: a cell under its header, a scalar under its key, or a `Label: value` line."""

    key: str
    start: int
    end: int


@dataclass(eq=False, repr=False)
class Part:
    """`head` is what names the part: a heading, the first line of an item, or a key."""

    kind: PartKind
    start: int
    end: int
    head: Span
    fields: list[Field] = field(default_factory=list)
    children: list["Part"] = field(default_factory=list)
    parent: "Part | None" = None
    # For a mapping or list that is written with brackets and commas, what lies between the brackets.
    # For a scalar, what lies between its quotes.
    inside: Span | None = None
    # Whether it is an entry of a mapping or list, so that removing it concerns its neighbours.
    is_entry: bool = False
    # Whether no comma or dash ties it to its neighbours after all, as with a TOML table or an XML element.
    stands_alone: bool = False

    def add(self, child: "Part") -> "Part":
        child.parent = self
        self.children.append(child)
        return child

    def is_same(self, other: "Part") -> bool:
        """True also for a shortened copy."""
        return self.parent is other.parent and self.start == other.start

    def walk(self) -> Iterator["Part"]:
        """This part and all that it holds, in the order of the text."""
        waiting = [self]
        while waiting:
            part = waiting.pop()
            yield part
            waiting.extend(reversed(part.children))

    def ancestors(self) -> Iterator["Part"]:
        """The parts that hold this one, from the nearest."""
        part = self.parent
        while part:
            yield part
            part = part.parent


class Edit(NamedTuple):
    start: int
    end: int
    new: str


def apply(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    position = 0
    for edit in sorted(edits):
        pieces += [text[position : edit.start], edit.new]
        position = max(position, edit.end)
    return "".join([*pieces, text[position:]])


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, joined where they overlap, without empty ones."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def within(spans: list[Span], start: int, end: int) -> list[Span]:
    """What lies between two positions, of spans that are in order."""
    found = []
    index = bisect_right(spans, start, key=lambda span: span[1])
    while index < len(spans) and spans[index][0] < end and start < end:
        found.append((max(spans[index][0], start), min(spans[index][1], end)))
        index += 1
    return found


def touches(spans: list[Span], start: int, end: int) -> bool:
    """Whether `within` would find anything."""
    index = bisect_right(spans, start, key=lambda span: span[1])
    return index < len(spans) and spans[index][0] < end and start < end


def lines(text: str, start: int, end: int) -> list[Span]:
    """Each line with its ending."""
    return [line.span() for line in _LINE.finditer(text, start, end)]


def line_start(text: str, position: int) -> int:
    start = text.rfind("\n", 0, position) + 1
    return max(start, text.rfind("\r", start, position) + 1)


def line_end(text: str, position: int) -> int:
    """The position after the ending of the line that holds `position`."""
    end = text.find("\n", position) + 1 or len(text)
    lone_return = text.find("\r", position, end)
    if lone_return >= 0 and not text.startswith("\n", lone_return + 1):
        return lone_return + 1
    return end


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
