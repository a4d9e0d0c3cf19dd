"""The keys under which answers about single places are stored.

A key leaves out the matches, so that it is the same once some of them have been replaced.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from console.text.matching import REPLACEMENT
from console.text.structure import Part, PartKind, Span
from console.text.structure.parts import lines

from .dossier import Claim, Verdict
from .findings import Finding
from .hits import NAME_FORMS, PARTIAL_FORMS, UNIQUE, Hit
from .others import subject_of
from .page import Page
from .words import letters

# Keys that have become the same are numbered.
MARKER = re.compile(rf"{re.escape(REPLACEMENT)}(?: [0-9]+(?=\":))?")
_MOST_TWINS = 6
_OPENING = 1000


class AnswerKeys:
    """The keys for one text. `place` is its memory, store or session."""

    def __init__(self, page: Page, place: str) -> None:
        self.page = page
        self.place = place
        self.source = page.source
        self.hash = page.profile.key
        self.answers = page.profile.answers

    def finding(
        self,
        kind: str,
        claim: Claim,
        key: str,
        span: Span,
        context: Span,
        *,
        part: Part | None = None,
        hits: Sequence[Hit] = (),
        cells: Sequence[Span] = (),
    ) -> Finding:
        """A finding under this key, with the answer that has been given to it."""
        decision = claim.decision(self.answers, key)
        return Finding(kind, claim, key, decision, *span, context, "", part, tuple(hits), tuple(cells))

    def of_mention(self, hit: Hit, claim: Claim) -> str:
        unit = self.source.unit(hit.start)
        key = self._of_words("mention", unit, letters(self.page.text[hit.start : hit.end]))
        if hit.kind in NAME_FORMS:
            key = self._apart_if_identified(key, claim, unit)
        return self._placed(key, claim, self.source.places(hit.start))

    def of_part(self, part: Part, claim: Claim, hit: Hit, *, is_link: bool) -> str:
        key = self.by_line(part, self.source.unit(hit.start))
        span = (part.start, part.end)
        if claim.verdict == Verdict.POSSIBLE and not claim.is_extent and hit.kind in PARTIAL_FORMS:
            # Two sections headed `Ms Lee` may be two people's, so each needs an answer of its own.
            key = self._of_words("part", span, key)
        if not is_link:
            key = self._apart_if_identified(key, claim, span)
        return self._placed(key, claim, part.ancestors(), self._opening(part))

    def of_cleaned_part(self, part: Part, line: Span) -> str:
        """The key that a part had while its extent was in question, from a line with a marker in it."""
        claim = Claim(Verdict.POSSIBLE, "")
        return self._placed(self.by_line(part, line), claim, part.ancestors(), self._opening(part))

    def of_run(self, key_of_first: str) -> str:
        """For a part with what goes on from it. That is left out, as an erasure can change where it ends."""
        return self.hash(key_of_first, "run")

    def by_line(self, part: Part, line: Span) -> str:
        """A part's key by one line alone, which is the same whichever leads are known."""
        depth = len(list(part.ancestors()))
        return self._of_words("part", line, part.kind, str(depth))

    def of_passage(self, heading: str, words: str) -> str:
        return self.hash(self.place, "passage", heading, words)

    def of_column(self, cells: list[Span], number: int, claim: Claim) -> str:
        first = next(filter(None, map(self._untouched, cells)), "")
        key = self.hash(self.place, "column", str(number), first)
        return self._placed(key, claim, self.source.places(cells[0][0])[1:])

    def _of_words(self, kind: str, context: Span, *about: str) -> str:
        return self.hash(self.place, kind, self.rest(context), *about)

    def _placed(self, key: str, claim: Claim, around: Iterable[Part], opening: str = "") -> str:
        """Tells the same words apart by the heading over them, and by whose place they are in."""
        parts = list(around)
        other = next(filter(None, (subject_of(self.page, part) for part in parts)), None)
        subject = letters(other.name or other.identifier) if other else ""
        is_anothers = claim.verdict == Verdict.OTHER
        return self.hash(key, self._heading(parts), subject, opening, str(is_anothers))

    def heading_at(self, position: int) -> str:
        return self._heading(self.source.places(position))

    def _heading(self, around: list[Part]) -> str:
        """The nearest heading or key. The title does not count, as agents put dates in it."""
        title = self.source.outline.root.head
        head = next((part.head for part in around if is_heading(part) and part.head != title), None)
        return self.page.remember(("heading", head), lambda: self.rest(head)) if head else ""

    def _opening(self, part: Part) -> str:
        """The first line below a part's own that no erasure will change."""
        below = lines(self.page.text, part.start, min(part.end, part.start + _OPENING))[1:]
        if part.end > part.start + _OPENING:
            below = below[:-1]
        return next(filter(None, map(self._untouched, below)), "")

    def _untouched(self, span: Span) -> str:
        if has_mention(self.page, span):
            return ""
        return letters(self.page.text[slice(*span)])

    def _apart_if_identified(self, key: str, claim: Claim, span: Span) -> str:
        """Keeps an answer about a place without a given identifier from the same words with one."""
        is_identified = claim.verdict == Verdict.SURE and any(
            hit.is_anchored and hit.kind in UNIQUE and hit.clue in self.page.profile.given
            for hit in self.page.within(span)
        )
        return self.hash(key, "identified") if is_identified else key

    def rest(self, span: Span) -> str:
        return rest(self.page, span)

    def unmarked(self, span: Span) -> str:
        """The letters of a span, without its markers."""
        return letters(MARKER.sub("", self.page.text[slice(*span)]))

    def told_apart(self, found: list[Finding]) -> list[Finding]:
        """Gives a key each to possible matches that read the same. When one goes, all their keys change."""
        if not any(finding.question for finding in found):
            return found
        keyed = list(zip(found, self._numbered(found), strict=True))
        sure = {key for finding, key in keyed if finding.verdict == Verdict.SURE}
        keyed = [(finding, self._apart_from_sure(finding, key, sure)) for finding, key in keyed]
        return [
            replace(finding, key=key, decision=finding.claim.decision(self.answers, key))
            for finding, key in keyed
        ]

    def _apart_from_sure(self, finding: Finding, key: str, sure: set[str]) -> str:
        """A doubted mention is answered apart from the same words that are sure, also once those are gone.

        An answer that keeps the sure ones keeps it too.
        """
        if finding.kind != "mention" or not finding.question or not (self.answers or key in sure):
            return key
        apart = self.hash(key, "beside a sure twin")
        return apart if apart in self.answers or (key in sure and key not in self.answers) else key

    def _numbered(self, found: list[Finding]) -> list[str]:
        totals = Counter(finding.key for finding in found if _may_have_twins(finding))
        seen: Counter[str] = Counter()
        numbered = []
        for finding in found:
            key = finding.key
            if totals[key] > 1:
                seen[key] += 1
                key = self._twin_key(key, seen[key], totals[key])
            elif totals[key] and finding.part and self._may_have_lost_a_twin(key):
                # A part that is removed leaves no marker, so only the whole text tells which one is left.
                key = self.hash(key, self.page.text)
            elif totals[key] and not finding.part and self._has_cleaned_twin(finding):
                # An earlier version may have held only the twin, under the plain key.
                key = self.hash(key, "beside a cleaned twin")
            numbered.append(key)
        return numbered

    def _twin_key(self, key: str, number: int, total: int) -> str:
        return self.hash(key, f"{number} of {total}")

    def _may_have_lost_a_twin(self, key: str) -> bool:
        """Whether some of the parts that read like this one were answered with yes, but not all."""
        for total in range(2, _MOST_TWINS + 1) if self.answers else ():
            given = [self.answers.get(self._twin_key(key, index + 1, total)) for index in range(total)]
            if any(given) and not all(given):
                return True
        return False

    def _has_cleaned_twin(self, finding: Finding) -> bool:
        if not self._cleaned:
            return False
        return bool(self._cleaned.get(self.rest(finding.context), set()) - {finding.context})

    @cached_property
    def _cleaned(self) -> dict[str, set[Span]]:
        """The lines in which something has been replaced, by the rest of their words."""
        found: dict[str, set[Span]] = {}
        for unit in {self.source.unit(marker.start()) for marker in MARKER.finditer(self.page.text)}:
            found.setdefault(self.rest(unit), set()).add(unit)
        return found


def has_mention(page: Page, span: Span) -> bool:
    """A marker counts as a match does, so that the answer is the same once the name has been replaced."""
    return bool(page.within(span) or MARKER.search(page.text, *span))


def rest(page: Page, span: Span) -> str:
    """The letters of a span, without its matches and markers."""
    return page.between_hits.remember(span, lambda: letters(MARKER.sub("", page.without_hits(span, ""))))


def is_heading(part: Part) -> bool:
    return part.kind in (PartKind.SECTION, PartKind.RECORD) and part.head[0] < part.head[1]


def _may_have_twins(finding: Finding) -> bool:
    """A place whose extent is in question is found again by its key, which therefore cannot be numbered."""
    return bool(finding.question) and not (finding.is_more_than_a_mention and finding.claim.is_extent)
