"""Names, secrets and other wording."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .boundaries import IDEOGRAPHIC, is_boundary, line_breaks, script, splits_syllable
from .escapes import Span
from .folding import fold
from .reading import Reading, as_written
from .rule import Rule, SpelledRule

_GROUPING = re.compile(r"[ \t\-./_'()+*・·]{1,3}|[ \t]*(?:\r\n?|\n)?[ \t]*")
_CONTRACTION = re.compile(r"n't\b")
# Arabic and Hebrew write "and", "to", "with" and the like as a letter joined to the next word.
_PROCLITICS = "وفبلكובלכמשה"
_UNMISTAKABLE = 32


class Shape(NamedTuple):
    """A term taken apart. `gaps` has the separators inside it, by the number of letters before each."""

    lead: str
    letters: str
    gaps: Mapping[int, str]
    trail: str


def shape_of(term: str) -> Shape:
    reading = as_written(term)
    gaps = dict(reading.gaps(0, len(reading.text)))
    lead, trail = gaps.pop(0, ""), gaps.pop(len(reading.letters), "")
    return Shape(lead.strip(), reading.letters, gaps, trail.strip())


def is_grouping(gap: str) -> bool:
    """Whether a gap could stand inside one name or number, unlike a comma or a new list item."""
    return _GROUPING.fullmatch(gap) is not None


def has_same_gaps(reading: Reading, start: int, end: int, gaps: Mapping[int, str]) -> bool:
    count = 0
    for offset, gap in reading.gaps(start, end):
        if offset not in gaps or not _is_same_gap(gap, gaps[offset]):
            return False
        count += 1
    return count == len(gaps)


def _is_same_gap(gap: str, wanted: str) -> bool:
    return gap == wanted or (
        re.sub(r"\s+", " ", gap) == re.sub(r"\s+", " ", wanted) and not _adds_blank_line(gap, wanted)
    )


def _adds_blank_line(gap: str, wanted: str) -> bool:
    return len(gap) > 1 and line_breaks(gap) > 1 and line_breaks(wanted) < 2


def joints_of(term: str) -> frozenset[int]:
    """Where a term may be split although it has no separator there: `Mc|Donald`, `王|小|明`, an IBAN."""
    letters = (reading := as_written(term)).letters
    if len(letters) >= _UNMISTAKABLE or len(letters) >= 12 and re.search("[0-9]{3}", letters):
        return frozenset(range(len(letters)))
    if len(letters) < 5 and script(letters[0]) not in IDEOGRAPHIC:
        return frozenset()
    positions = [index for index, kind in enumerate(reading.mask) if kind == ord("x")]
    return frozenset(offset for offset, index in enumerate(positions) if is_boundary(reading, index))


@dataclass(frozen=True, repr=False)
class Words(SpelledRule):
    shape: Shape
    joints: frozenset[int]
    whole: bool
    needs_gaps: bool
    needs_edges: bool

    def confirm(self, reading: Reading, start: int, end: int) -> Span | None:
        text, lead, trail = reading.text, self.shape.lead, self.shape.trail
        has_lead, has_trail = text.endswith(lead, 0, start), text.startswith(trail, end)
        if self.needs_edges and not (has_lead and has_trail) or splits_syllable(text, end):
            return None
        if self.whole and not (self._starts_word(reading, start) and self._ends_word(reading, end)):
            return None
        if not self._gaps_fit(reading, start, end):
            return None
        return start - len(lead) * has_lead, end + len(trail) * has_trail

    def _starts_word(self, reading: Reading, start: int) -> bool:
        if is_boundary(reading, start):
            return True
        # One word with a letter before it is too often another word. A full name is not.
        return (
            bool(self.shape.gaps)
            and reading.text[start - 1] in _PROCLITICS
            and is_boundary(reading, start - 1)
        )

    def _ends_word(self, reading: Reading, end: int) -> bool:
        return is_boundary(reading, end) and (
            self.shape.trail.startswith("'") or not _CONTRACTION.match(reading.text, end - 1)
        )

    def _gaps_fit(self, reading: Reading, start: int, end: int) -> bool:
        if self.needs_gaps:
            return has_same_gaps(reading, start, end, self.shape.gaps)
        return end - start == len(self.letters) or all(
            self._gap_fits(*gap) for gap in reading.gaps(start, end)
        )

    def _gap_fits(self, offset: int, gap: str) -> bool:
        if offset in self.shape.gaps or len(self.letters) >= _UNMISTAKABLE:
            return not _adds_blank_line(gap, self.shape.gaps.get(offset, ""))
        return offset in self.joints and is_grouping(gap)


@dataclass(frozen=True, repr=False)
class Symbols(Rule):
    """A term with no letter or digit."""

    term: str

    def spans(self, reading: Reading) -> Iterator[Span]:
        if folded := fold(self.term).strip():
            return (reading.original_span(*span) for span in _occurrences(folded, reading.text))
        return (reading.layer.original_span(*span) for span in _occurrences(self.term, reading.source))


def _occurrences(wanted: str, text: str) -> Iterator[Span]:
    start = text.find(wanted)
    while start >= 0:
        yield start, start + len(wanted)
        start = text.find(wanted, start + len(wanted))
