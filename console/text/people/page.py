"""Every match in one text, sorted by what stands right beside it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from console.text.structure import Span

from . import words
from .clues import NO_TOWN, ONLY_DIGITS, SHORT_NUMBER
from .details import Detail, is_role_mailbox
from .dossier import Claim, Clue, Verdict
from .full_names import Form, Mention
from .labels import names_third_party
from .mentions import mentions
from .names import Name
from .profile import Profile
from .source import Remembering, Source, overlaps
from .words import letters

NAME_FORMS = frozenset(Form) - {Form.KIN}
UNIQUE = frozenset({"email", "phone", "id"})
BY_NAME = "their name"
DIFFERENT = {"id": "a different id", "email": "a different e-mail address"}

_DISTINCTION = re.compile(
    r"not (?:to be )?confuse|n[o']t the same|namesake|same name|no relation|(?:another|different|other) "
    r"(?:customer|person)|verwechs|namensvetter|namensgleich|nicht (?:identisch|der ?selbe|die ?selbe)",
    re.IGNORECASE,
)
_STAFF = re.compile(
    r"(?:\b(?:handled|approved|reviewed|signed off|processed) by|\b(?:bearbeitet|geprüft) (?:von|durch)"
    r"|\b(?:our|unser\w*) \w+"
    r"|\b(?:agent|assignee|assigned to|colleague|driver|bearbeiter\w*|kolleg\w+))\W*\Z",
    re.IGNORECASE,
)
_LINKING_WORDS = words.EMAIL_WORDS | words.PHONE_WORDS | words.ID_WORDS | words.SUBJECTS | words.ADDRESS_WORDS


@dataclass(frozen=True, repr=False)
class Hit:
    """`kind` is a clue's kind, a form of the name, `lookalike` for an e-mail address, or `link`."""

    start: int
    end: int
    kind: str
    claim: Claim
    clue: str = ""
    # Whether even their own place would not make it sure, as with `Mrs` for a man.
    is_doubtful: bool = False
    # Whether a unique identifier of theirs is part of it or stands beside it.
    is_anchored: bool = False
    word: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_sure(self) -> bool:
        return self.claim.verdict == Verdict.SURE


class Page(Remembering):
    def __init__(self, profile: Profile, source: Source) -> None:
        super().__init__()
        self.profile = profile
        self.source = source
        self.text = source.text
        self.kin: list[Mention] = []
        self._identifiers = sorted(self._find_identifiers(), key=lambda hit: hit.span)
        self.hits = self._identifiers
        names = list(self._find_names())
        if names:
            self.hits = _longest([*self._identifiers, *names])
            self.hits = [self._beside_identifiers(hit) for hit in self.hits]
            self.hits = [self._beside_names(hit) for hit in self.hits]

    def within(self, span: Span) -> list[Hit]:
        first = bisect_left(self.hits, span[0], key=lambda hit: hit.start)
        return self.hits[first : bisect_left(self.hits, span[1], key=lambda hit: hit.start)]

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
            for mention in mentions(self.source, name):
                if mention.form == Form.KIN:
                    self.kin.append(mention)
                elif not any(overlaps(mention[:2], hit.span) for hit in self.within_reach(mention.start)):
                    yield from self._name_hit(clue, name, mention)

    def within_reach(self, position: int) -> list[Hit]:
        return self.within((position - 300, position + 100))

    def _name_hit(self, clue: Clue, name: Name, mention: Mention) -> Iterator[Hit]:
        for detail in self.source.details(self.source.line(mention.start)):
            if detail.kind in ("email", "address") and overlaps(mention[:2], detail[:2]):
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
        attached = self.attached(hit)
        if any(
            self.is_ours(detail) and detail.kind in UNIQUE and self._anchors(detail[:2])
            for detail in attached
        ):
            return replace(hit, claim=Claim(Verdict.SURE, "beside an identifier"), is_anchored=True)
        foreign = [detail.kind for detail in attached if self.is_foreign(detail)]
        is_anchored = self._anchors(unit) and not self.draws_distinction(unit)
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
        if any(self.is_unfamiliar(detail) for detail in attached):
            return "the contact details beside it differ"
        if self.source.outline.at(hit.start).is_entry and field:
            line = (field.start, field.end)
        has_other_id = any(detail.kind == "id" and self.is_foreign(detail) for detail in self.details(line))
        if has_other_id and not self.other_names(line):
            return "a different id stands near it"
        is_staff_field = field is not None and field.start == hit.start and _STAFF.search(field.key)
        if is_staff_field or _STAFF.search(self.source.lead_in(hit.start)):
            return "it may be a colleague with the same name"
        return ""

    def _beside_names(self, hit: Hit) -> Hit:
        """A partial name or a shortened detail is sure beside a sure match."""
        if hit.claim.verdict != Verdict.POSSIBLE or hit.is_doubtful:
            return hit
        unit = self.source.unit(hit.start)
        sure = [other for other in self.within(unit) if other.is_sure and other.kind in (Form.FULL, *UNIQUE)]
        if not sure or self.draws_distinction(unit):
            return hit
        if hit.kind in NAME_FORMS - {Form.FULL}:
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
            others = self.other_names((max(hit.start - 2000, 0), min(hit.end + 500, len(self.text))))
            if any(given in words.words(self.text[name.start : name.end]) for name in others):
                return True
        elif any(overlaps(unit, relative[:2]) for relative in self.kin):
            return True
        return names_third_party(" ".join(self.source.lead_in(hit.start).split()[-2:]))

    def _anchors(self, span: Span) -> bool:
        return any(hit.is_anchored and hit.kind in UNIQUE for hit in self.within((span[0] - 3, span[1])))

    def is_same_name(self, hit: Hit) -> bool:
        """Whether a match is their whole name and no more, in either order."""
        if hit.kind != Form.FULL:
            return False
        written = letters(self.text[hit.start : hit.end])
        return not hit.is_doubtful or any(
            written == name.family + name.given for _, name in self.profile.names
        )

    def has_a_role(self, hit: Hit) -> bool:
        """As in `referred by`, which sets the name apart from the place's own subject."""
        field = self.source.field_at(hit.start)
        return names_third_party(self.source.lead_in(hit.start) + " " + (field.key if field else ""))

    def draws_distinction(self, span: Span) -> bool:
        """As in `not to be confused with`."""
        return _DISTINCTION.search(self.text, *span) is not None

    def details(self, span: Span) -> list[Detail]:
        """Anybody's details, where a number that is shaped like the person's id is an id."""
        found = self.source.details(span)
        ids = [Detail(*match.span(), "id") for match in self.profile.similar_ids.finditer(self.text, *span)]
        if not ids:
            return found
        starts = {detail.start for detail in ids}
        return sorted([*ids, *(detail for detail in found if detail.start not in starts)])

    def attached(self, hit: Hit) -> list[Detail]:
        """The details that directly follow a name, as in `Ann Lee (C-1, ann@example.org)`."""
        found: list[Detail] = []
        position = hit.end
        is_bracketed = False
        start, end = self.source.line(hit.start)
        # As in a signature, a name on a line of its own goes with the next.
        is_alone = (start, end) in ((hit.start, hit.end + 1), (hit.start, hit.end + 2)) and end < len(
            self.text
        )
        if is_alone:
            end = self.source.line(end)[1]
        for detail in self.details((start, end)):
            if detail.start < position:
                continue
            gap = self.text[position : detail.start]
            if is_alone:
                gap = gap.strip()
            is_bracketed = bool(re.search(r"[(<\[][^)>\]]*\Z", self.text[hit.end : detail.start]))
            gap_words = set(words.words(gap)) - {"s"}
            if len(gap) > 30 or not gap_words <= _LINKING_WORDS or re.search(r'["|\n]|\A[)>]?\. ', gap):
                break
            written = self.text[detail.start : detail.end]
            is_listed = detail.kind == "email" and not (is_bracketed or gap_words or is_alone)
            if is_listed and not self.is_ours(detail) and not self._has_their_name(written):
                break
            if any(earlier.kind == detail.kind for earlier in found) and not is_bracketed:
                break
            found.append(detail)
            position = detail.end
        return found

    def _has_their_name(self, email: str) -> bool:
        mailbox = letters(email.partition("@")[0])
        return any(
            word in mailbox
            for _, name in self.profile.names
            for word in [*name.families.letters, *name.givens.letters]
        )

    def is_ours(self, detail: Detail) -> bool:
        if letters(self.text[detail.start : detail.end]) in self.profile.known:
            return True
        return any(
            overlaps(hit.span, detail[:2]) and hit.kind not in NAME_FORMS and hit.kind != "lookalike"
            for hit in self.within_reach(detail.start)
        )

    def is_foreign(self, detail: Detail) -> bool:
        """Whether it is an id or an e-mail address that can be compared with theirs, and differs."""
        is_identifier = detail.kind in ("id", "email")
        return (
            is_identifier
            and self.is_comparable(self.text[detail.start : detail.end])
            and not self.is_ours(detail)
        )

    def is_comparable(self, identifier: str) -> bool:
        """Whether an id or an e-mail address of the same kind is known of them."""
        if "@" in identifier:
            return "email" in self.profile.kinds and not is_role_mailbox(identifier)
        if identifier.isdecimal():
            return self.profile.has_numeric_id
        return self.profile.similar_ids.fullmatch(identifier) is not None

    def is_unfamiliar(self, detail: Detail) -> bool:
        """Whether it is a phone number or an address other than those known. People have several."""
        return detail.kind in self.profile.kinds & {"phone", "address"} and not self.is_ours(detail)

    def other_names(self, span: Span) -> list[Detail]:
        found = [*self.source.names(span), *self._kin_within(span)]
        return [
            name
            for name in found
            if not any(overlaps(hit.span, name[:2]) for hit in self.within_reach(name.start))
        ]

    def _kin_within(self, span: Span) -> list[Detail]:
        return [Detail(each.start, each.end, "name") for each in self.kin if overlaps(span, each[:2])]

    @cached_property
    def has_sure_match(self) -> bool:
        return any(hit.is_sure for hit in self.hits)


def _longest(hits: list[Hit]) -> list[Hit]:
    """Where two of a person's names match the same words, the surer and longer match stays."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, not hit.is_sure, -hit.end)):
        if not kept or hit.end > kept[-1].end or (hit.is_sure and not kept[-1].is_sure):
            kept.append(hit)
    return kept
