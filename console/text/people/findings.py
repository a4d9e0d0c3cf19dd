"""Turns the matches in a text into findings: parts to remove and mentions to replace."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from console.text.matching import REPLACEMENT
from console.text.structure import Part, PartKind, Span

from . import words
from .claims import anothers_place, claim_for, own_share
from .details import Detail
from .dossier import Claim, Verdict
from .full_names import Form
from .labels import Standing, standing
from .links import links
from .others import Other, subject_of
from .page import NAME_FORMS, UNIQUE, Hit, Page
from .words import letters

_KINDS = {
    PartKind.SECTION: "section",
    PartKind.BLOCK: "section",
    PartKind.ROW: "row",
    PartKind.ITEM: "item",
    PartKind.LINE: "item",
}
# Keys that have become the same are numbered.
_MARKER = re.compile(rf"{re.escape(REPLACEMENT)}(?: [0-9]+(?=\":))?")
_PARTIAL = (Form.TITLED, Form.FAMILY, Form.INITIAL)
_MOST_TWINS = 6


@dataclass(frozen=True, repr=False)
class Finding:
    """`kind` is store, memory, section, row, record, item, index line or mention."""

    kind: str
    claim: Claim
    # The same for this place in every later check.
    key: str
    decision: bool | None
    start: int = 0
    end: int = 0
    # The line or record around it.
    context: Span = (0, 0)
    # For a store or a session: name, description, title, or the key of a metadata value.
    field: str = ""
    part: Part | None = None
    hits: tuple[Hit, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return self.claim.verdict

    @property
    def reason(self) -> str:
        return self.claim.reason

    @property
    def label(self) -> str:
        return self.claim.label

    @property
    def question(self) -> str:
        is_asked = self.verdict == Verdict.POSSIBLE or (self.kind == "store" and self.verdict == Verdict.SURE)
        return self.claim.question if is_asked else ""

    @property
    def erase(self) -> bool:
        return self.decision is True

    @property
    def is_open(self) -> bool:
        return self.decision is None


@dataclass(frozen=True, repr=False)
class Setting:
    """What is known about the memory, store or session that a text is in."""

    place: str
    claim: Claim | None = None
    # The question that is already being asked about the whole place.
    asked: str = ""
    # Whether it is in a store that is surely theirs. Smaller questions wait until that one is answered.
    awaits_deletion: bool = False
    is_mentioned: bool = False
    # If it is another customer's: whether that customer is known to have another name.
    foreign: bool | None = None
    # If that customer has the person's family name: their gender, or nothing.
    kin: str | None = None
    links: Mapping[str, Claim] = field(default_factory=dict)
    open_parts: Mapping[str, Claim] = field(default_factory=dict)


def findings(page: Page, setting: Setting) -> list[Finding]:
    if not page.hits and not setting.links and not setting.open_parts:
        return []
    return _Sorter(page, setting).findings()


def key_of_cleaned_part(page: Page, place: str, start: int, kind: str) -> str:
    """The key by which a part is found again once the name in it has been replaced, or nothing."""
    marker = _MARKER.search(page.text, start)
    if marker is None:
        return ""
    for part in page.source.places(marker.start()):
        if (part.start, part.kind) == (start, kind):
            return _Sorter(page, Setting(place)).part_key(part, marker.start())
    return ""


def _kind(part: Part) -> str:
    return _KINDS.get(part.kind, "record")


class _Sorter:
    def __init__(self, page: Page, setting: Setting) -> None:
        self.page = page
        self.setting = setting
        self.source = page.source
        self.answers = page.profile.answers
        self.parts: dict[Part, Finding | None] = {}
        self.index_lines: dict[Part, Hit] = {}

    def findings(self) -> list[Finding]:
        hits = list(self.page.hits)
        if self.setting.links:
            for hit, part in links(self.page, self.setting.links):
                hits = [other for other in hits if not hit.start <= other.start < hit.end or other.is_sure]
                hits.append(hit)
                if part:
                    self.index_lines[part] = hit
        found: dict[int, Finding] = {}
        for hit in sorted(hits, key=lambda hit: hit.span):
            for finding in self._for_hit(hit):
                found[id(finding)] = finding
        found.update((id(finding), finding) for finding in self._still_open(found.values()))
        distinct = self._told_apart(list(found.values()))
        if self.setting.awaits_deletion:
            return [finding for finding in distinct if not finding.is_open]
        return distinct

    def _told_apart(self, found: list[Finding]) -> list[Finding]:
        """Gives a key each to possible matches that read the same. When one goes, all keys change."""
        asked = [each for each in found if each.question and not (each.part and each.claim.is_extent)]
        totals = Counter(finding.key for finding in asked)
        seen: Counter[str] = Counter()
        distinct = []
        for finding in found:
            if totals[finding.key] > 1:
                seen[finding.key] += 1
                key = self._twin_key(finding, seen[finding.key], totals[finding.key])
                finding = replace(finding, key=key, decision=finding.claim.decision(self.answers, key))
            elif totals[finding.key] and finding.part and self._may_have_lost_a_twin(finding):
                # A part that is removed leaves no marker, so only the whole text tells which one is left.
                key = self.page.profile.key(finding.key, self.page.text)
                finding = replace(finding, key=key, decision=finding.claim.decision(self.answers, key))
            elif totals[finding.key] and not finding.part and self._has_cleaned_twin(finding):
                # An earlier version may have held only the twin, under the plain key.
                key = self.page.profile.key(finding.key, "beside a cleaned twin")
                finding = replace(finding, key=key, decision=finding.claim.decision(self.answers, key))
            distinct.append(finding)
        return distinct

    def _twin_key(self, finding: Finding, number: int, total: int) -> str:
        return self.page.profile.key(finding.key, f"{number} of {total}")

    def _may_have_lost_a_twin(self, finding: Finding) -> bool:
        """Whether some of the parts that read like this one were answered with yes, but not all."""
        for total in range(2, _MOST_TWINS + 1):
            given = [self.answers.get(self._twin_key(finding, index + 1, total)) for index in range(total)]
            if any(given) and not all(given):
                return True
        return False

    def _has_cleaned_twin(self, finding: Finding) -> bool:
        return bool(self._cleaned.get(self._rest(finding.context), set()) - {finding.context})

    @cached_property
    def _cleaned(self) -> dict[str, set[Span]]:
        """The lines in which something has been replaced, by the rest of their words."""
        found: dict[str, set[Span]] = {}
        for unit in {self.source.unit(marker.start()) for marker in _MARKER.finditer(self.page.text)}:
            found.setdefault(self._rest(unit), set()).add(unit)
        return found

    def _still_open(self, found: Iterable[Finding]) -> list[Finding]:
        """The parts whose extent was in question when the name in them was replaced."""
        waiting = dict(self.setting.open_parts)
        for finding in found:
            waiting.pop(finding.key, None)
        again: dict[Part, Finding] = {}
        for marker in _MARKER.finditer(self.page.text) if waiting else ():
            for part in self.source.places(marker.start()):
                key = self.part_key(part, marker.start())
                if key in waiting:
                    again[part] = self._part_finding(part, _kind(part), waiting[key], key, [])
        return list(again.values())

    def part_key(self, part: Part, position: int) -> str:
        depth = len(list(part.ancestors()))
        return self._key("part", self.source.unit(position), part.kind, str(depth))

    def _part_finding(self, part: Part, kind: str, claim: Claim, key: str, hits: list[Hit]) -> Finding:
        span = (part.start, part.end)
        return Finding(
            kind, claim, key, claim.decision(self.answers, key), *span, span, "", part, tuple(hits)
        )

    def _for_hit(self, hit: Hit) -> Iterator[Finding]:
        """The parts around a match, from the largest, and the match itself unless one of them settles it."""
        around = self.setting.claim
        asked = {self.setting.asked}
        for part in reversed(self.source.places(hit.start)):
            finding = self._for_part(part, around)
            if finding is None or hit.start >= finding.end:
                continue
            around = finding.claim
            if finding.question in asked - {""}:
                continue
            yield finding
            if finding.erase:
                return
            if around.verdict == Verdict.OTHER and hit.kind in NAME_FORMS and not hit.is_anchored:
                return
            asked.add(finding.question)
        claim = self._in_context(hit, around)
        if claim and not (claim.verdict == Verdict.POSSIBLE and claim.question in asked):
            context = self.source.unit(hit.start)
            key = self._key("mention", context, letters(self.page.text[hit.start : hit.end]))
            if hit.kind in NAME_FORMS:
                key = self._apart_if_identified(key, claim, context)
            decision = claim.decision(self.answers, key)
            yield Finding("mention", claim, key, decision, hit.start, hit.end, context, hits=(hit,))

    def _for_part(self, part: Part, around: Claim | None) -> Finding | None:
        if part not in self.parts:
            self.parts[part] = self._judge_part(part, around)
        return self.parts[part]

    def _judge_part(self, part: Part, around: Claim | None) -> Finding | None:
        root = self.source.outline.root
        is_title = part.kind == PartKind.SECTION and part.head == root.head
        is_outer = part.parent is root and bool(part.fields) and part.fields[0] in root.fields
        if part is root or is_title or (is_outer and part.kind == PartKind.RECORD):
            return None
        kind = _kind(part)
        link = self.index_lines.get(part)
        part = own_share(self.page, part)
        judged = claim_for(self.page, part)
        if link:
            kind = "index line"
            if not judged or judged[0].verdict != Verdict.SURE:
                judged = (link.claim, [link, *self.page.within((part.start, part.end))])
        if judged is None:
            return None
        claim, hits = judged
        if any(hit.claim is claim for hit in hits) and not link:
            placed = self._in_context(next(hit for hit in hits if hit.claim is claim), around, part)
            if placed is None:
                return None
            claim = placed
        key = self.part_key(part, hits[0].start)
        if claim.verdict == Verdict.POSSIBLE and not claim.is_extent and hits[0].kind in _PARTIAL:
            # Two sections headed `Ms Lee` may be two people's, so each needs an answer of its own.
            key = self._key("part", (part.start, part.end), key)
        if not link:
            key = self._apart_if_identified(key, claim, (part.start, part.end))
        return self._part_finding(part, kind, claim, key, hits)

    def _in_context(self, hit: Hit, around: Claim | None, below: Part | None = None) -> Claim | None:
        """What the places around a match make of it. None if it is no match there."""
        if hit.kind == "link" or hit.claim.verdict == Verdict.OTHER:
            return hit.claim
        if hit.kind not in NAME_FORMS:
            return self._detail_in_context(hit, around)
        if hit.is_anchored:
            return hit.claim
        if around is None or around.is_extent:
            return self._name_among_others(hit, below)
        if around.verdict == Verdict.OTHER:
            return around
        if around.verdict == Verdict.SURE:
            return hit.claim if hit.is_doubtful else Claim(Verdict.SURE, "in a place of theirs")
        return around

    def _other(self, position: int, below: Part | None = None) -> Other | None:
        parts = self.source.places(position)
        if below:
            parts = list(below.ancestors())
        return next(filter(None, (subject_of(self.page, part) for part in parts)), None)

    def _name_among_others(self, hit: Hit, below: Part | None) -> Claim | None:
        other = self._other(hit.start, below)
        setting = self.setting
        if hit.kind in (Form.GIVEN, Form.NICKNAME) and not hit.is_sure:
            is_near = setting.is_mentioned or self.page.has_sure_match or self._has_full_name
            written = words.words(self.page.text[hit.start : hit.end])
            if other and written[0] in words.words(other.name):
                return None
            if hit.kind == Form.NICKNAME and not other and setting.foreign is None:
                return hit.claim
            return hit.claim if is_near else None
        if hit.kind in _PARTIAL and not hit.is_sure and self._means_relative(hit, other):
            return Claim(Verdict.OTHER, "it is in the place of someone else with this family name")
        is_unnamed = not other.name if other else setting.foreign is False
        if hit.is_sure and is_unnamed and not self.page.has_a_role(hit):
            reason = "it is in the place of a customer with a different id"
            return self.page.profile.possible(self.page.text[hit.start : hit.end], reason, hit.clue, reason)
        return hit.claim

    @cached_property
    def _has_full_name(self) -> bool:
        return any(hit.kind == Form.FULL and hit.claim.verdict != Verdict.OTHER for hit in self.page.hits)

    def _means_relative(self, hit: Hit, other: Other | None) -> bool:
        gender = self.setting.kin
        families = {family for _, name in self.page.profile.names for family in name.families.letters}
        if other and any(family in letters(other.name) for family in families):
            gender = "".join(map(words.gender_of, words.words(other.name)))[:1]
        if gender is None or self.page.has_a_role(hit):
            return False
        title = words.gender_of(hit.word)
        return not title or not gender or title == gender

    def _detail_in_context(self, hit: Hit, around: Claim | None) -> Claim:
        """A lead that another person's place gives as that person's own stays theirs."""
        if hit.is_sure:
            return hit.claim
        if around and around.verdict == Verdict.OTHER:
            return around
        if around is not None:
            return hit.claim
        place = anothers_place(self.page, hit.start)
        if place is None and self.setting.foreign is None:
            return hit.claim
        holder = place[0] if place else self.source.outline.root
        if standing(self.source, Detail(hit.start, hit.end, hit.kind), holder) == Standing.OWN:
            return Claim(Verdict.OTHER, "another person's place gives it as theirs")
        return hit.claim

    def _key(self, kind: str, context: Span, *about: str) -> str:
        """Leaves out the matches, so that the key is the same once some of them have been replaced."""
        return self.page.profile.key(self.setting.place, kind, self._rest(context), *about)

    def _apart_if_identified(self, key: str, claim: Claim, span: Span) -> str:
        """Keeps an answer about a place without a given identifier from the same words with one."""
        profile = self.page.profile
        is_identified = any(
            hit.is_anchored and hit.kind in UNIQUE and hit.clue in profile.given
            for hit in self.page.within(span)
        )
        if claim.verdict == Verdict.SURE and is_identified:
            return profile.key(key, "identified")
        return key

    def _rest(self, context: Span) -> str:
        pieces = []
        position = context[0]
        for hit in self.page.within(context):
            pieces.append(self.page.text[position : hit.start])
            position = max(position, hit.end)
        pieces.append(self.page.text[position : context[1]])
        return letters(_MARKER.sub("", "".join(pieces)))
