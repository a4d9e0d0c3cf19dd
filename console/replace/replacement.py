"""What replaces what. It works line by line, and leaves every other byte alone."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, Self

from console.models.fields import to_bytes
from console.plans.draft import Invalid
from console.text.tokens import UNSPACED, body, split_lines

MOST_CHARS = 1000
# A letter, digit or combining accent, except in scripts that are written without spaces.
_IN_WORD = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f])"
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")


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
        ends = (end for found in self.occurrences(line) for end in found.span())
        return any(_INSIDE_A_NUMBER.match(line, end) for end in ends)

    def occurrences(self, line: str) -> list[re.Match[str]]:
        """Those that would change."""
        return [found for found in self._pattern.finditer(line) if found[0] != self.new]

    def lines_in(self, text: str) -> dict[int, str]:
        """The lines that would change, by number, without their endings."""
        if not self._pattern.search(text):
            return {}
        lines = enumerate(split_lines(text), start=1)
        return {number: body(line) for number, line in lines if self.occurrences(line)}

    def in_line(self, line: str) -> str:
        return self._pattern.sub(lambda _: self.new, line)

    def in_lines(self, text: str, numbers: Collection[int]) -> str:
        lines = split_lines(text)
        for number in numbers:
            lines[number - 1] = self.in_line(lines[number - 1])
        return "".join(lines)

    def size_after(self, text: str, numbers: Collection[int]) -> int:
        """In bytes, without making a text that could be a thousand times too large."""
        lines = split_lines(text)
        found = [match[0] for number in numbers for match in self.occurrences(lines[number - 1])]
        return len(to_bytes(text)) + len(found) * len(to_bytes(self.new)) - len(to_bytes("".join(found)))


def _edge(char: str, not_beside: str, decimals: str) -> str:
    """What keeps `49` from being a whole word in `149` or `49.99`."""
    if not re.match(_IN_WORD, char):
        return ""
    if char.isdecimal():
        return not_beside.format(_IN_WORD) + not_beside.format(decimals)
    return not_beside.format(_IN_WORD)
