"""Names, secrets and other wording."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .boundaries import IDEOGRAPHIC, is_boundary, script, splits_syllable
from .escapes import Span
from .folding import fold, symbols_of
from .lists import crosses_items
from .reading import Reading, as_written
from .rule import Rule, SpelledRule

_GROUPING = re.compile(r"[ \t\-./_'()+*・·]{1,3}|[ \t]*(?:\r\n?|\n)?[ \t]*")
# Jo, Mc, De, Mary, Fitz.
_LONGEST_NAME_PREFIX = 4
_CONTRACTION = re.compile(r"n't\b")
# Arabic and Hebrew write "and", "to", "with" and the like as a letter joined to the next word.
_PROCLITICS = "وفبلكובלכמשה"
_SPACE = re.compile(r"\s+")
# So many letters in a row are no coincidence, whatever stands between them.
UNMISTAKABLE = 32


class Shape(NamedTuple):
    """A term taken apart. `gaps` has the separators inside it, by the number of letters before each."""

    lead: str
    letters: str
    gaps: Mapping[int, str]
    trail: str
    has_blank_line: bool

    @property
    def is_two_words(self) -> bool:
        """More words, or digits, do not meet by chance: they are an address or a phrase set out as a list."""
        return list(self.gaps.values()) in ([" "], ["-"]) and self.letters.isalpha()


def shape_of(term: str) -> Shape:
    reading = as_written(term)
    gaps = {offset: _SPACE.sub(" ", gap) for offset, gap in reading.gaps(0, len(reading.text))}
    lead = gaps.pop(0, "")
    trail = gaps.pop(len(reading.letters), "")
    has_blank_line = reading.has_blank_line(reading.mask.find(b"x"), reading.mask.rfind(b"x"))
    return Shape(lead.lstrip(), reading.letters, gaps, trail.rstrip(), has_blank_line)


def is_grouping(gap: str) -> bool:
    """Whether a gap could stand inside one name or number, unlike a comma or a new list item."""
    return _GROUPING.fullmatch(gap) is not None


def has_same_gaps(reading: Reading, start: int, end: int, gaps: Mapping[int, str]) -> bool:
    count = 0
    for offset, gap in reading.gaps(start, end):
        if offset not in gaps or gaps[offset] not in (gap, _SPACE.sub(" ", gap)):
            return False
        count += 1
    return count == len(gaps)


def joints_of(term: str) -> Container[int]:
    """Where a term may be split although it has no separator there: `Mc|Donald`, `王|小|明`, an IBAN."""
    reading = as_written(term)
    letters = reading.letters
    shortest_code = 12 if letters.isdecimal() else 8
    is_code = len(letters) >= shortest_code and re.search("[0-9]{3}", letters)
    if is_code or len(letters) >= UNMISTAKABLE:
        return range(len(letters))
    if len(letters) < 5 and script(letters[0]) not in IDEOGRAPHIC:
        return frozenset()
    positions = [index for index, kind in enumerate(reading.mask) if kind == ord("x")]
    return frozenset(offset for offset, index in enumerate(positions) if is_boundary(reading, index))


def _is_end_of_longer_name(reading: Reading, start: int, end: int) -> bool:
    """As `Ann Lee` is in `JoAnn Lee`. In `customerAnn Lee` and `GetAnnLee` it is not."""
    if " " not in reading.text[start:end]:
        return False
    for index in reversed(range(max(0, start - _LONGEST_NAME_PREFIX), start)):
        if not reading.written(index).islower():
            return index < start - 1 and reading.written(index).isupper()
    return False


def _edge_length(edge: str, outside: str) -> int:
    """How much of `outside` repeats the punctuation at a term's end, however it is spaced. Zero if none."""
    position = 0
    for char in edge:
        space = _SPACE.match(outside, position)
        if char == " " and space:
            position = space.end()
        elif outside.startswith(char, position):
            position += 1
        else:
            return 0
    return position


@dataclass(frozen=True, repr=False)
class Words(SpelledRule):
    """The punctuation inside a term (gaps) and at its ends (edges) is optional unless it is needed."""

    shape: Shape
    joints: Container[int]
    whole: bool
    needs_gaps: bool
    needs_edges: bool

    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        if splits_syllable(reading.text, end):
            return None
        if self.whole and not (self._starts_word(reading, start) and self._ends_word(reading, end)):
            return None
        if self.whole and _is_end_of_longer_name(reading, start, end):
            return None
        if not self._gaps_fit(reading, start, end):
            return None
        return self._with_edges(reading.text, start, end)

    def _starts_word(self, reading: Reading, start: int) -> bool:
        if is_boundary(reading, start):
            return True
        # One word with a letter before it is too often another word. A full name is not.
        is_prefixed = reading.text[start - 1] in _PROCLITICS and is_boundary(reading, start - 1)
        return is_prefixed and bool(self.shape.gaps)

    def _ends_word(self, reading: Reading, end: int) -> bool:
        return is_boundary(reading, end) and (
            self.shape.trail.startswith("'") or not _CONTRACTION.match(reading.text, end - 1)
        )

    def _gaps_fit(self, reading: Reading, start: int, end: int) -> bool:
        if end - start == len(self.letters):
            return not (self.needs_gaps and self.shape.gaps)
        if not self.shape.has_blank_line and reading.has_blank_line(start, end):
            return False
        if self.shape.is_two_words and crosses_items(reading.text, start, end):
            return False
        if self.needs_gaps:
            return has_same_gaps(reading, start, end, self.shape.gaps)
        return len(self.letters) >= UNMISTAKABLE or all(
            offset in self.shape.gaps or (offset in self.joints and is_grouping(gap))
            for offset, gap in reading.gaps(start, end)
        )

    def _with_edges(self, text: str, start: int, end: int) -> Span | None:
        lead = self.shape.lead
        trail = self.shape.trail
        if not lead and not trail:
            return start, end
        reach = 8 * (len(lead) + len(trail))
        before = _edge_length(lead[::-1], text[max(start - reach, 0) : start][::-1])
        after = _edge_length(trail, text[end : end + reach])
        if self.needs_edges and ((lead and not before) or (trail and not after)):
            return None
        return start - before, end + after


@dataclass(frozen=True, repr=False)
class Symbols(Rule):
    """A term with no letter or digit."""

    term: str

    @property
    def symbols(self) -> list[str]:
        return sorted(symbols_of(fold(self.term).strip() or self.term))

    def spans(self, reading: Reading) -> Iterator[Span]:
        if folded := fold(self.term).strip():
            return (reading.original_span(*span) for span in occurrences(folded, reading.text))
        return (reading.layer.original_span(*span) for span in occurrences(self.term, reading.source))


def occurrences(wanted: str, text: str) -> Iterator[Span]:
    start = text.find(wanted)
    while start >= 0:
        yield start, start + len(wanted)
        start = text.find(wanted, start + len(wanted))
