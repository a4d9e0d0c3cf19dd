"""What a run of writes did to a text, sentence by sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from console.text import shapes, standing, wording

# A long line that goes on in lower case was only wrapped.
_LINE = re.compile(r"(?:[^\n]{60,}\n(?=[ >]*[a-zäöü]))*[^\n]+")
_SENTENCE_END = re.compile(r"(?<=[^\W_A-Z]{3}[.!?])\s+(?=[A-ZÄÖÜ])|(?<=\w{4}[a-z]\.)\s+(?=[\d€$£])")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_LEAST_LIKENESS = 75
# A longer edit is grouped only with identical ones, as working out its shape would hold pages up.
_MOST_CHARS_IN_SHAPE = 20_000
# Comparing every sentence with every other is bounded by these. Past them, a rule counts as removed.
_MOST_COMPARED = 300
_COMPARED_CHARS = 400


def sentences(text: str) -> dict[str, int]:
    """Each different sentence, with its white space evened out, and where it first starts."""
    found: dict[str, int] = {}
    for line in _LINE.finditer(text):
        start = line.start()
        for gap in _SENTENCE_END.finditer(text, start, line.end()):
            found.setdefault(" ".join(text[start : gap.start()].split()), start)
            start = gap.end()
        found.setdefault(" ".join(text[start : line.end()].split()), start)
    found.pop("", None)
    return found


@dataclass(frozen=True, repr=False)  # A repr would put memory text in tracebacks and logs.
class Edit:
    """A sentence that one write added, removed or reworded."""

    old: str
    new: str
    # How many characters that write changed in all.
    among: int
    in_code: bool

    def changes_a_number(self) -> bool:
        """Whether it now has another amount or quantity."""
        old = shapes.numbers(self.old)
        return bool(old and self.new) and old != shapes.numbers(self.new)

    def removes_a_rule(self) -> bool:
        """Whether a sentence that obliged or forbade is gone, or has lost the word that did."""
        if not self.new and standing.is_standing(self.old[:_COMPARED_CHARS]):
            return True
        return not wording.rule_words(self.old) <= wording.rule_words(self.new)


@dataclass(repr=False)
class Edits:
    """Follows a text from write to write. What one write did still counts after a later one took it back."""

    first: dict[str, int]
    latest: dict[str, int]
    latest_text: str
    each: list[Edit] = field(default_factory=list)

    @classmethod
    def starting_from(cls, text: str) -> "Edits":
        first = sentences(text)
        return cls(first, first, text)

    def write(self, text: str, *, counts: bool = True) -> None:
        """A write that does not count moves the text on, and adds nothing to the record."""
        after = sentences(text)
        if counts:
            added = [each for each in after if each not in self.latest and each not in self.first]
            removed = [each for each in self.latest if each not in after and each in self.first]
            code = _in_code(text, after) | _in_code(self.latest_text, self.latest)
            pairs = list(_paired(removed, added))
            among = sum(max(len(old), len(new)) for old, new in pairs)
            self.each += [Edit(old, new, among, (new or old) in code) for old, new in pairs]
        self.latest = after
        self.latest_text = text

    def shape(self) -> list[str]:
        """The same for edits that differ only in names, dates, ids and amounts of like size."""
        is_long = sum(len(edit.old) + len(edit.new) for edit in self.each) > _MOST_CHARS_IN_SHAPE
        template = str if is_long else shapes.template
        added = {f"+{template(edit.new)}" for edit in self.each if edit.new}
        removed = {f"-{template(edit.old)}" for edit in self.each if edit.old}
        return sorted(added | removed)


def _in_code(text: str, starts: dict[str, int]) -> set[str]:
    """Those of its sentences that are in a fenced block."""
    fences = [found.start() for found in _FENCE.finditer(text)]
    return {sentence for sentence, start in starts.items() if bisect_right(fences, start) % 2}


def _paired(removed: list[str], added: list[str]) -> Iterator[tuple[str, str]]:
    """Each removed sentence with those added that are most like it, numbers aside, and then the others."""
    candidates = {sentence: _comparable(sentence) for sentence in added[:_MOST_COMPARED]}
    successors = set()
    for old in removed[:_MOST_COMPARED]:
        alike = process.extract(_comparable(old), candidates, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        closest = [new for _, likeness, new in alike if likeness == alike[0][1]]
        successors.update(closest)
        yield from ((old, new) for new in closest or [""])
    yield from ((old, "") for old in removed[_MOST_COMPARED:])
    yield from (("", new) for new in added if new not in successors)


def _comparable(sentence: str) -> str:
    return shapes.without_numbers(sentence[:_COMPARED_CHARS])
