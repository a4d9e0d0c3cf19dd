"""Weighs a match by the places around it."""

from functools import cached_property

from console.text.structure import Part

from . import words
from .claims import anothers_place
from .clues import OTHER_ADDRESS
from .details import Detail
from .dossier import Claim, Verdict
from .findings import Setting
from .full_names import Form
from .hits import NAME_FORMS, PARTIAL_FORMS, Hit
from .labels import Standing, standing
from .others import Other, subject_of
from .page import Page
from .words import letters


class Surroundings:
    def __init__(self, page: Page, setting: Setting) -> None:
        self.page = page
        self.setting = setting
        self.source = page.source

    def claim(self, hit: Hit, around: Claim | None, below: Part | None = None) -> Claim | None:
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
        if hit.kind in PARTIAL_FORMS and not hit.is_sure and self._means_relative(hit, other):
            return Claim(Verdict.OTHER, "it is in the place of someone else with this family name")
        is_unnamed = not other.name if other else setting.foreign is False
        if hit.is_sure and is_unnamed and not self.page.has_a_role(hit):
            reason = "it is in the place of a customer with a different id"
            return self.page.profile.possible(self.page.text[hit.start : hit.end], reason, hit.clue, reason)
        return self.page.profile.apart(hit.claim, setting.declined)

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
        if hit.claim.reason == OTHER_ADDRESS:
            return Claim(Verdict.OTHER, "it is a different address, in another person's place")
        holder = place[0] if place else self.source.outline.root
        if standing(self.source, Detail(hit.start, hit.end, hit.kind), holder) == Standing.OWN:
            return Claim(Verdict.OTHER, "another person's place gives it as theirs")
        return hit.claim
