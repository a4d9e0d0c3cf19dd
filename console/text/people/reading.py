"""Finds every match in one text, and weighs each by what stands right beside it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from console.text.structure import Span

from . import words
from .clues import NO_TOWN, ONLY_DIGITS, SHORT_NUMBER
from .details import Detail
from .dossier import Claim, Clue, Verdict
from .full_names import Form, Mention
from .hits import BY_NAME, DIFFERENT, NAME_FORMS, UNIQUE, Hit
from .labels import names_third_party
from .mentions import mentions
from .names import Name
from .others import MAX_FIELDS
from .page import Page
from .profile import Profile
from .source import Source
from .words import letters

_STAFF = re.compile(
    r"(?:\b(?:handled|approved|reviewed|signed off|processed) by|\b(?:bearbeitet|geprüft) (?:von|durch)"
    r"|\b(?:our|unser\w*) \w+"
    r"|\b(?:agent|assignee|assigned to|colleague|driver|bearbeiter\w*|kolleg\w+))\W*\Z",
    re.IGNORECASE,
)
_MAY_HOLD_A_NAME = ("email", "address")
_TELLING = {Form.FULL, *UNIQUE}


def read_page(profile: Profile, source: Source) -> Page:
    page = Page(profile, source)
    if source.holds_any(profile.traces):
        _Reader(page).read()
    return page


class _Reader:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.profile = page.profile
        self.source = page.source
        self.text = page.text
        self._anchor_starts: Sequence[int] = ()
        self._sure_starts: Sequence[int] = ()

    def read(self) -> None:
        """Each step goes by the matches of the step before."""
        page = self.page
        if identifiers := list(self._find_identifiers()):
            page.set_hits(sorted(identifiers, key=lambda hit: hit.span))
        if names := list(self._find_names()):
            page.set_hits(_longest([*page.hits, *names]))
            self._anchor_starts = [hit.start for hit in page.hits if hit.is_anchored and hit.kind in UNIQUE]
            page.set_hits([self._beside_identifiers(hit) for hit in page.hits])
            self._sure_starts = [hit.start for hit in page.hits if hit.is_sure and hit.kind in _TELLING]
            page.set_hits([self._beside_names(hit) for hit in page.hits])
        if self.profile.guesses:
            page.guesses = _longest(list(self._find_guesses()))

    def _find_guesses(self) -> Iterator[Hit]:
        for clue, name in self.profile.guesses:
            claim = Claim(Verdict.POSSIBLE, clue.reason, clue.key, clue.value)
            forms = (Form.FULL, Form.INITIAL) if len(name.given) > 1 else NAME_FORMS
            for mention in mentions(self.source, name):
                if mention.form in forms and not self.page.overlapping(mention.start, mention.end):
                    yield Hit(mention.start, mention.end, "guess", claim, clue.key)

    def _find_identifiers(self) -> Iterator[Hit]:
        for clue, finder in self.profile.finders:
            for start, end, doubt in finder.sightings(self.source):
                claim = Claim(clue.verdict, clue.reason, clue.key, clue.value)
                if doubt:
                    written = self.text[start:end]
                    claim = self.profile.possible(written, doubt, clue.key, letters(written))
                is_anchor = clue.kind in UNIQUE and self.profile.is_confirmed(clue) and not doubt
                yield Hit(start, end, clue.kind, claim, clue.key, is_anchored=is_anchor)

    def _find_names(self) -> Iterator[Hit]:
        for clue, name in self.profile.names:
            kin = []
            for mention in mentions(self.source, name):
                if mention.form == Form.KIN:
                    kin.append(mention)
                elif not self.page.overlapping(mention.start, mention.end):
                    yield from self._name_hit(clue, name, mention)
            if kin:
                self.page.kin += (kin,)

    def _name_hit(self, clue: Clue, name: Name, mention: Mention) -> Iterator[Hit]:
        for detail in self.source.details(self.source.line(mention.start)):
            if detail.end > mention.start and detail.start < mention.end and detail.kind in _MAY_HOLD_A_NAME:
                written = self.text[detail.start : detail.end]
                is_alike = detail.kind == "email" and mention.form in (Form.FULL, Form.INITIAL)
                if is_alike and letters(written) not in self.profile.known:
                    reason = "an e-mail address with their name"
                    claim = self.profile.possible(written, reason, "email", letters(written))
                    yield Hit(
                        detail.start, detail.end, "lookalike", claim, is_doubtful=True, word=mention.form
                    )
                if detail.kind == "email" or mention.form != Form.FULL:
                    return
        doubt = mention.doubt or self._doubt(name, mention)
        claim = self._name_claim(clue, name, mention, doubt)
        yield Hit(mention.start, mention.end, mention.form, claim, clue.key, bool(doubt), word=mention.word)

    def _doubt(self, name: Name, mention: Mention) -> str:
        gender = words.gender_of(mention.word)
        if mention.form == Form.TITLED and gender and name.gender and gender != name.gender:
            return "the title suggests a relative"
        return ""

    def _name_claim(self, clue: Clue, name: Name, mention: Mention, doubt: str) -> Claim:
        dossier = self.profile.dossier
        written = " ".join(self.text[mention.start : mention.end].split())
        possible = self.profile.possible
        namesake = "someone else may have the same name"
        if mention.form == Form.TITLED:
            reason = doubt or "only the family name is given"
            return possible(written, reason, clue.key, "titled", words.gender_of(mention.word))
        if doubt:
            return possible(written, doubt, clue.key, letters(written))
        if mention.form == Form.INITIAL and (dossier.has_namesake or dossier.shares_initial):
            return possible(written, "someone else has this initial and family name", clue.key, "initial")
        if mention.form == Form.FULL and dossier.has_namesake:
            return possible(name.written, namesake, clue.key, "full")
        if mention.form in (Form.FULL, Form.INITIAL):
            return Claim(Verdict.SURE, BY_NAME)
        return possible(written, "only part of the name is given", clue.key, mention.form)

    def _beside_identifiers(self, hit: Hit) -> Hit:
        if hit.kind not in NAME_FORMS:
            return hit
        unit = self.source.unit(hit.start)
        attached = self.page.attached(hit)
        if any(
            self.page.is_ours(detail) and detail.kind in UNIQUE and self._anchors(detail[:2])
            for detail in attached
        ):
            return replace(hit, claim=Claim(Verdict.SURE, "beside an identifier"), is_anchored=True)
        foreign = [detail.kind for detail in attached if self.page.is_foreign(detail)]
        is_anchored = self._anchors(unit) and not self.page.draws_distinction(unit)
        if foreign and ("id" in foreign or not is_anchored):
            return replace(hit, claim=Claim(Verdict.OTHER, f"it has {DIFFERENT[foreign[0]]}"))
        if hit.is_doubtful:
            return hit
        if is_anchored and not self._may_mean_another(hit, unit):
            return replace(hit, claim=Claim(Verdict.SURE, "beside an identifier"), is_anchored=True)
        doubt = self._doubt_nearby(hit, attached) if hit.is_sure else ""
        if doubt:
            written = self.text[hit.start : hit.end]
            return replace(hit, claim=self.profile.possible(written, doubt, hit.clue, doubt))
        return hit

    def _doubt_nearby(self, hit: Hit, attached: list[Detail]) -> str:
        line = self.source.line(hit.start)
        field = self.source.field_at(hit.start)
        if any(self.page.is_unfamiliar(detail) for detail in attached):
            return "the contact details beside it differ"
        if self.source.outline.at(hit.start).is_entry and field:
            line = (field.start, field.end)
        has_other_id = any(
            detail.kind == "id" and self.page.is_foreign(detail) for detail in self.page.details(line)
        )
        if has_other_id and not self.page.has_other_name(line):
            return "a different id stands near it"
        is_staff_field = field is not None and field.start == hit.start and _STAFF.search(field.key)
        if is_staff_field or _STAFF.search(self.source.lead_in(hit.start)):
            return "it may be a colleague with the same name"
        return ""

    def _beside_names(self, hit: Hit) -> Hit:
        """A partial name or a shortened detail is sure beside a sure match."""
        if hit.claim.verdict != Verdict.POSSIBLE or hit.is_doubtful or hit.kind == Form.FULL:
            return hit
        unit = self.source.unit(hit.start)
        if not _any_within(self._sure_starts, *unit) or self.page.draws_distinction(unit):
            return hit
        if hit.kind in NAME_FORMS:
            is_theirs = not self._may_mean_another(hit, unit)
        else:
            clue = next(clue for clue, _ in self.profile.finders if clue.key == hit.clue)
            is_short = hit.claim.reason in (NO_TOWN, ONLY_DIGITS, SHORT_NUMBER)
            is_theirs = is_short and clue.verdict == Verdict.SURE
        if is_theirs:
            return replace(hit, claim=Claim(Verdict.SURE, "beside a sure match"))
        return hit

    def _may_mean_another(self, hit: Hit, unit: Span) -> bool:
        if hit.kind == Form.FULL:
            return False
        if hit.kind in (Form.GIVEN, Form.NICKNAME):
            given = words.words(self.text[hit.start : hit.end])[0]
            others = self.page.other_names((max(hit.start - 2000, 0), min(hit.end + 500, len(self.text))))
            if any(given in words.words(self.text[name.start : name.end]) for name in others):
                return True
        elif self._is_near_a_relative(hit, unit):
            return True
        return names_third_party(" ".join(self.source.lead_in(hit.start).split()[-2:]))

    def _is_near_a_relative(self, hit: Hit, unit: Span) -> bool:
        """Whether someone else with the family name stands beside a match, or heads a place that holds it."""
        if not self.page.kin:
            return False
        spans = [unit]
        for part in self.source.places(hit.start):
            spans.append(part.head)
            spans += [each[1:] for each in part.fields[:MAX_FIELDS] if self.source.label_kind(each) == "name"]
        return any(map(self.page.kin_within, spans))

    def _anchors(self, span: Span) -> bool:
        return _any_within(self._anchor_starts, span[0] - 3, span[1])


def _any_within(positions: Sequence[int], start: int, end: int) -> bool:
    return bisect_left(positions, start) < bisect_left(positions, end)


def _longest(hits: list[Hit]) -> list[Hit]:
    """Where two of a person's names match the same words, the surer and longer match stays."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, not hit.is_sure, -hit.end)):
        if not kept or hit.end > kept[-1].end or (hit.is_sure and not kept[-1].is_sure):
            kept.append(hit)
    return kept
