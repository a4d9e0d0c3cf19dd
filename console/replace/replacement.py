"""What replaces what. It works line by line, and leaves every other byte alone."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

from console.models.fields import to_bytes
from console.plans.draft import Invalid
from console.text.matching import Layer, json_letters
from console.text.tokens import UNSPACED, body, split_lines

MOST_CHARS = 1000
# A letter, digit or combining accent, except in scripts that are written without spaces.
_IN_WORD = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f])"
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


class Occurrence(NamedTuple):
    """Its place in the line as written, and what is to be written there."""

    start: int
    end: int
    new: str
    is_inside_a_number: bool


# It has no repr, which would carry its texts into tracebacks and logs.
@dataclass(frozen=True, repr=False)
class Replacement:
    old: str
    new: str
    ignore_case: bool = False
    whole_words: bool = False

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{field.name: data[field.name] for field in fields(cls)})

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    def validate(self) -> None:
        if not self.old.strip():
            raise Invalid("Enter the text to find.")
        if max(len(self.old), len(self.new)) > MOST_CHARS:
            raise Invalid(f"The old and the new text can each have at most {MOST_CHARS:,} characters.")
        if re.search("[\r\n]", self.old + self.new):
            raise Invalid("The old and the new text must each be one line.")
        if self.old == self.new and not self.ignore_case:
            raise Invalid("The new text is the same as the old one.")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern = re.escape(self.old)
        if self.whole_words:
            before = _edge(self.old[0], "(?<!{})", r"\d\.")
            after = _edge(self.old[-1], "(?!{})", r"\.\d")
            pattern = before + pattern + after
        return re.compile(pattern, re.IGNORECASE if self.ignore_case else re.NOFLAG)

    def changes_a_part(self, line: str) -> bool:
        """Whether it would change part of a longer number, as `£35` would in `£350` or `£35,000`.

        A comma is as likely to part two cells of a table, so even whole words leave that to the person.
        """
        return any(found.is_inside_a_number for found in self.occurrences(line))

    def occurrences(self, line: str) -> Iterator[Occurrence]:
        """Those that would change.

        JSON writes `…` as `\\u2026`, which holds the one and not the year. Where the old text was
        escaped like this, the new one is too.
        """
        read = self._read(line)
        for found in self._pattern.finditer(read.text):
            if found[0] == self.new:
                continue
            start, end = read.original_span(*found.span())
            new = self.new if line[start:end] == found[0] else self._escaped_new
            is_inside = any(_INSIDE_A_NUMBER.match(read.text, edge) for edge in found.span())
            yield Occurrence(start, end, new, is_inside)

    def _read(self, text: str) -> Layer:
        """Whoever types an escape means it as it is written."""
        return Layer(text) if "\\u" in self.old else json_letters(text)

    @cached_property
    def _escaped_new(self) -> str:
        return _NOT_ASCII.sub(lambda found: json.dumps(found[0]).strip('"'), self.new)

    def lines_in(self, text: str) -> dict[int, str]:
        """The lines that would change, by number, without their endings."""
        if not self._pattern.search(self._read(text).text):
            return {}
        lines = enumerate(split_lines(text), start=1)
        return {number: body(line) for number, line in lines if any(self.occurrences(line))}

    def in_line(self, line: str) -> str:
        pieces = []
        done = 0
        for found in self.occurrences(line):
            pieces += [line[done : found.start], found.new]
            done = found.end
        return "".join([*pieces, line[done:]])

    def in_lines(self, text: str, numbers: Collection[int]) -> str:
        lines = split_lines(text)
        for number in numbers:
            lines[number - 1] = self.in_line(lines[number - 1])
        return "".join(lines)

    def size_after(self, text: str, numbers: Collection[int]) -> int:
        """In bytes, without making a text that could be a thousand times too large."""
        lines = split_lines(text)
        return len(to_bytes(text)) + sum(
            len(to_bytes(found.new)) - len(to_bytes(line[found.start : found.end]))
            for line in (lines[number - 1] for number in numbers)
            for found in self.occurrences(line)
        )


def _edge(char: str, not_beside: str, decimals: str) -> str:
    """What keeps `49` from being a whole word in `149` or `49.99`."""
    if not re.match(_IN_WORD, char):
        return ""
    if char.isdecimal():
        return not_beside.format(_IN_WORD) + not_beside.format(decimals)
    return not_beside.format(_IN_WORD)
