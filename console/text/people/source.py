"""One text, with what can be known about it whoever is being looked for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import Any, TypeVar

from console.text.matching import search_form
from console.text.structure import Field, Outline, Part, PartKind, Span, outline
from console.text.structure.parts import line_end, line_start

from .details import Detail, details_in, fits_label, names_in
from .words import is_german, label_kind

T = TypeVar("T")

_UNKNOWN: Any = object()
_REACH = 400
# A longer row is a list of many things, and reading it whole for each match would take quadratic time.
_MOST_CELLS = 200
# The surroundings of all mentions that begin in one stretch of a long line are read together.
_STRETCH = 8000
_LONGEST_SURROUNDINGS = 2000
_START = attrgetter("start")
_DATA = (PartKind.RECORD, PartKind.LIST, PartKind.VALUE)
_SENTENCE_BREAK = re.compile(r"[.!?](?<=[^\W\d_]{4}.)\s|[;|\n]|\\n|[0-9)][.!?] (?=[A-Z])")


def overlaps(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Remembering:
    def __init__(self) -> None:
        self._remembered: dict[Hashable, Any] = {}

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes a thing once. A text is asked the same for each match, and again as leads come in."""
        result: T = self._remembered.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = self._remembered[key] = compute()
        return result


class Source(Remembering):
    """A memory's content, or with `label` a single value such as a path or a metadata value."""

    def __init__(self, text: str, path: str = "", label: str | None = None) -> None:
        super().__init__()
        self.text = text
        self.path = path
        self.label = label

    @cached_property
    def form(self) -> str:
        return search_form(self.text)

    def holds_any(self, traces: Iterable[str]) -> bool:
        """Whether the search form has one of these."""
        return any(map(self.form.__contains__, traces))

    @cached_property
    def outline(self) -> Outline:
        if self.label is not None:
            whole = (0, len(self.text))
            return Outline(Part(PartKind.DOCUMENT, *whole, whole, [Field(self.label, *whole)]), [])
        found = outline(self.path, self.text)
        for part in found.root.walk():
            if part.kind == PartKind.ROW and len(part.fields) == 2 and not part.children:
                self._read_as_field(part)
            elif part.kind == PartKind.LIST or part.parent is None:
                self._read_as_rows(part)
        return found

    def _read_as_rows(self, holder: Part) -> None:
        """Lists in a list, or a list on each line, are records without keys. The first may be a header."""
        lists = [part for part in holder.children if part.kind == PartKind.LIST]
        if holder.parent is None and len(lists) < 2:
            return
        header: list[str] = []
        for part in lists:
            cells = [each.inside for each in part.children if each.kind == PartKind.VALUE and each.inside]
            texts = [self.text[start:end] for start, end in cells]
            if part is lists[0] and any(map(label_kind, texts)) and not re.search("[0-9@]", "".join(texts)):
                header = texts
            elif len(cells) > 1:
                part.kind = PartKind.ROW
                keys = header + [""] * len(cells)
                part.fields = [Field(key, *cell) for key, cell in zip(keys, cells, strict=False)]

    def _read_as_field(self, row: Part) -> None:
        """In a table of labels and values, the rows describe what holds the table."""
        label, value = row.fields
        if row.parent and label_kind(self.text[label.start : label.end]):
            row.kind = PartKind.LINE
            row.fields = [Field(self.text[label.start : label.end], value.start, value.end)]
            row.parent.fields += row.fields
            root = row.parent.parent
            if root and root.head == row.parent.head:
                root.fields += row.fields

    @cached_property
    def _fields(self) -> list[Field]:
        found = {field for part in self.outline.root.walk() for field in part.fields}
        return sorted(found, key=_START)

    def field_at(self, position: int) -> Field | None:
        index = bisect_right(self._fields, position, key=_START)
        if index and position < self._fields[index - 1].end:
            return self._fields[index - 1]
        return None

    def number_of(self, field: Field, holder: Part) -> int | None:
        """Where a field first stands among a part's, if it does."""
        numbers = self.remember(("numbers", holder), lambda: _numbered(holder.fields))
        return numbers.get(field)

    def places(self, position: int) -> list[Part]:
        """The parts that hold a position, from the smallest."""
        return self.remember(("places", position), lambda: self._places(position))

    def _places(self, position: int) -> list[Part]:
        part = self.outline.at(position)
        return [part, *part.ancestors()]

    def line(self, position: int) -> Span:
        """The line around a position, or as much of a very long one as is near."""
        return self.remember(("line", position), lambda: self._line(position))

    def _line(self, position: int) -> Span:
        length = line_end(self.text[position : position + _REACH + 1], 0)
        return self._line_start(position, _REACH), position + min(length, _REACH)

    def _line_start(self, position: int, reach: int) -> int:
        first = max(position - reach, 0)
        return first + line_start(self.text[first:position], reach)

    def unit(self, position: int) -> Span:
        """What counts as beside a position: its row, its record, or its line with any wrapped rest."""
        return self.remember(("unit", position), lambda: self._unit(position))

    def _unit(self, position: int) -> Span:
        part = self.outline.at(position)
        if part.parent and part.parent.kind == PartKind.ROW:
            part = part.parent
        if part.kind == PartKind.ROW and len(part.fields) <= _MOST_CELLS:
            return part.start, part.end
        if part.kind in _DATA:
            holder = part.parent
            is_flat = holder and all(child.kind != PartKind.RECORD for child in holder.children[:50])
            if holder and holder.kind == PartKind.RECORD and is_flat and len(holder.children) <= 20:
                return holder.start, holder.end
            return max(part.start, position - _REACH), min(part.end, position + _REACH)
        start, end = self.line(position)
        if start > 1 and self._is_wrapped(start):
            start = self.line(start - 2)[0]
        if self._is_wrapped(end):
            end = self.line(end)[1]
        return start, end

    def possible_units(self, position: int) -> list[Span]:
        """A marker changes a line's length and first letter, so other lines may have counted as wrapped."""
        unit = self.unit(position)
        start, end = self.line(position)
        above = self.line(start - 2)[0] if start > 1 else start
        return list(dict.fromkeys([unit, *product((start, above), (end, self.line(end)[1]))]))

    def _is_wrapped(self, position: int) -> bool:
        before = self.text[max(position - 60, 0) : position].removesuffix("\n").removesuffix("\r")
        is_long = len(before) > 55 and "\n" not in before
        return is_long and before[-1] not in ".!?:|" and self.text[position : position + 1].isalpha()

    def lead_in(self, position: int) -> str:
        """The words of the same sentence before a position."""
        return self.remember(("lead-in", position), lambda: self._lead_in(position))

    def _lead_in(self, position: int) -> str:
        return _SENTENCE_BREAK.split(self.text[self._line_start(position, 100) : position])[-1]

    def is_german(self, position: int) -> bool:
        start = max(position - position % 200 - 200, 0)
        return self.remember(("german", start), lambda: is_german(self.text[start : start + 600]))

    def details(self, span: Span) -> list[Detail]:
        """Anybody's contact details and numbers, in order."""
        return self.found_in(span, "details", self._details)

    def found_in(self, span: Span, what: Hashable, find: Callable[[int, int], list[Detail]]) -> list[Detail]:
        """What `find` gives for a span. It must be in the order of the text."""
        start, end = span
        if not _REACH <= end - start <= _LONGEST_SURROUNDINGS or self.text.find("\n", start, end - 1) >= 0:
            return self.remember((what, span), lambda: find(start, end))
        first = start - start % _STRETCH
        last = min(first + _STRETCH + _LONGEST_SURROUNDINGS, len(self.text))
        first = self.text.rfind("\n", first, start) + 1 or first
        last = self.text.find("\n", end - 1, last) + 1 or last
        found = self.remember((what, (first, last)), lambda: find(first, last))
        near = found[bisect_left(found, start, key=_START) : bisect_left(found, end, key=_START)]
        return [each for each in near if each.end <= end]

    def _details(self, start: int, end: int) -> list[Detail]:
        found = _moved(list(details_in(self.text[start:end])), start)
        first = bisect_left(self._fields, start, key=_START)
        last = bisect_left(self._fields, end, key=_START)
        labelled = []
        for field in self._fields[first:last]:
            kind = self.label_kind(field)
            if field.end <= end and fits_label(kind, self.text[field.start : field.end]):
                labelled.append(Detail(field.start, field.end, kind))
        contact = [detail for detail in found if detail.kind in ("email", "address")]
        taken = bytearray(end - start)
        kept = []
        for detail in [*contact, *labelled, *found]:
            if taken.find(1, detail.start - start, detail.end - start) < 0:
                taken[detail.start - start : detail.end - start] = b"\1" * (detail.end - detail.start)
                kept.append(detail)
        return sorted(kept)

    def names(self, span: Span) -> list[Detail]:
        """Anybody's names."""
        return self.found_in(span, "names", self._names)

    def _names(self, start: int, end: int) -> list[Detail]:
        return _moved(list(names_in(self.text[start:end])), start)

    def label_kind(self, field: Field) -> str:
        return self.remember(("label", field.key), lambda: label_kind(field.key))


def _numbered(fields: list[Field]) -> dict[Field, int]:
    return {field: number for number, field in reversed(list(enumerate(fields)))}


def _moved(details: list[Detail], offset: int) -> list[Detail]:
    return [Detail(detail.start + offset, detail.end + offset, detail.kind) for detail in details]
