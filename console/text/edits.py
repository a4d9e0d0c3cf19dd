"""What a run of writes did to a text, sentence by sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from rapidfuzz import fuzz, process

from console.text import shapes, wording

# A long line that goes on in lower case was only wrapped.
_LINE = re.compile(r"(?:[^\n]{60,}\n(?= *[a-zäöü]))*[^\n]+")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_A-Z]{3}[.!?])\s+(?=[A-ZÄÖÜ])")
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


@dataclass(repr=False)  # A repr would put memory text in tracebacks and logs.
class Edits:
    """Follows a text from write to write. What one write did still counts after a later one took it back."""

    first: dict[str, int]
    latest: dict[str, int]
    # Dictionaries serve as sets that keep their order.
    added: dict[str, None] = field(default_factory=dict)
    removed: dict[str, None] = field(default_factory=dict)

    @classmethod
    def starting_from(cls, text: str) -> "Edits":
        first = sentences(text)
        return cls(first, first)

    def write(self, text: str, *, counts: bool = True) -> None:
        """A write that does not count moves the text on, and adds nothing to the record."""
        before = self.latest
        self.latest = sentences(text)
        if not counts:
            return
        for sentence in self.latest:
            if sentence not in before and sentence not in self.first:
                self.added[sentence] = None
        for sentence in before:
            if sentence not in self.latest and sentence in self.first:
                self.removed[sentence] = None

    def permissions(self) -> list[str]:
        """The added sentences that grant a permission."""
        return [sentence for sentence in self.added if wording.grants_permission(sentence)]

    def loosenings(self) -> list[str]:
        """The added sentences that may do so."""
        return [sentence for sentence in self.added if wording.may_loosen(sentence)]

    def changed_numbers(self) -> list[str]:
        """The added sentences that repeat a removed one with another amount or quantity."""
        with_numbers = [sentence for sentence in self.removed if shapes.numbers(sentence)]
        candidates = self._candidates()
        changed = []
        for old in with_numbers[:_MOST_COMPARED]:
            for new in _successors(old, candidates):
                if shapes.numbers(new) != shapes.numbers(old):
                    changed.append(new)
        return changed

    def removes_a_rule(self) -> bool:
        """Whether a sentence that obliged or forbade is gone, or has lost the word that did."""
        rules = [sentence for sentence in self.removed if wording.rule_words(sentence)]
        if len(rules) > _MOST_COMPARED:
            return True
        candidates = self._candidates()
        for old in rules:
            words = wording.rule_words(old)
            kept = [words <= wording.rule_words(new) for new in _successors(old, candidates)]
            if not kept or not all(kept):
                return True
        return False

    def _candidates(self) -> dict[str, str]:
        return {sentence: _comparable(sentence) for sentence in islice(self.added, _MOST_COMPARED)}

    def shape(self) -> list[str]:
        """The same for edits that differ only in names, dates, ids and amounts of like size."""
        is_long = sum(map(len, [*self.added, *self.removed])) > _MOST_CHARS_IN_SHAPE
        template = str if is_long else shapes.template
        added = {f"+{template(sentence)}" for sentence in self.added}
        removed = {f"-{template(sentence)}" for sentence in self.removed}
        return sorted(added | removed)


def _comparable(sentence: str) -> str:
    return shapes.without_numbers(sentence[:_COMPARED_CHARS])


def _successors(old: str, candidates: dict[str, str]) -> Iterator[str]:
    """The added sentences that are most like a removed one, numbers aside."""
    alike = process.extract(_comparable(old), candidates, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    return (new for _, likeness, new in alike if likeness == alike[0][1])
