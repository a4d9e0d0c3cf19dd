"""Weighs the names and identifiers in a part, to say whose it is."""

import re
from dataclasses import replace
from itertools import pairwise

from console.text.structure import Part, PartKind
from console.text.structure.parts import merged, touches

from .details import NAME_WORD, Detail, looks_like_name
from .dossier import Claim, Verdict
from .full_names import Form
from .headings import personal_hits
from .hits import DIFFERENT, NAME_FORMS, UNIQUE, Hit
from .labels import Standing, names_third_party, standing
from .others import crowd, introduced_name, subject_of
from .page import Page
from .subjects import subject_hits
from .words import COMMON, letters

STRANGER = "it holds an id or an e-mail address that is not known to be theirs"
NAMELESS = "it holds their identifier, and the request gives no name to compare with"
_NUMBERED = "it is kept under a number of theirs"

_BARE_KEYS = ("", "id", "ref", "reference", "nr", "no")
_RULE = re.compile(r"^ {0,3}[-*_]{3,}\s*$", re.MULTILINE)
_WORD_BEFORE = re.compile(rf"({NAME_WORD}) \Z")


def own_details(page: Page, part: Part, named_by: list[Hit]) -> list[Detail]:
    """The details that a place gives as its subject's."""
    found = [detail for hit in named_by if hit.kind in NAME_FORMS for detail in page.attached(hit)]
    fields = set(part.fields)
    for detail in page.details((part.start, part.end)):
        field = page.source.field_at(detail.start)
        is_cell = field is not None and field.start == detail.start and field in fields
        key = letters(field.key) if field else ""
        is_bare = is_cell and detail.kind != "number" and key in _BARE_KEYS
        in_heading = (
            part.kind not in (PartKind.ITEM, PartKind.LINE) and part.head[0] <= detail.start < part.head[1]
        )
        is_leading = (
            detail.kind == "id"
            and bool(named_by)
            and part.head[0] <= detail.start < named_by[0].start < part.head[1]
        )
        is_own = is_bare or in_heading or is_leading or standing(page.source, detail, part) == Standing.OWN
        if is_own and not in_anothers_part(page, detail.start, part):
            found.append(detail)
    return found


def in_anothers_part(page: Page, position: int, holder: Part) -> bool:
    """Whether a part inside the holder that is about another person holds this position."""
    for part in page.source.places(position):
        if part.is_same(holder):
            break
        other = subject_of(page, part)
        if other and other.name:
            return True
    return False


def anothers_place(page: Page, position: int) -> tuple[Part, str] | None:
    """The nearest part around a position that is about another person, and what shows it."""
    for part in page.source.places(position):
        other = subject_of(page, part)
        if other:
            return part, letters(other.name or other.identifier)
        if part.children and not personal_hits(page, (part.start, part.end)):
            for field in part.fields[:20]:
                for detail in page.details((field.start, field.end)):
                    if page.is_foreign(detail) and standing(page.source, detail, part) == Standing.OWN:
                        return part, letters(page.text[detail.start : detail.end])
    return None


def identity(page: Page, part: Part, named_by: list[Hit]) -> Claim | None:
    """What the identifiers in a place say about whose it is, if anything."""
    details = own_details(page, part, named_by)
    foreign = sorted({detail.kind for detail in details if page.is_foreign(detail)}, reverse=True)
    anchors = [hit for hit in page.within((part.start, part.end)) if hit.is_anchored and hit.kind in UNIQUE]
    own = merged(detail[:2] for detail in details)
    labelled = {hit.kind for hit in anchors if touches(own, hit.start, hit.end)}
    labelled |= {hit.kind for hit in set(anchors).intersection(named_by)}
    # A household shares its phone, so an id or an e-mail address outweighs that.
    if "id" in labelled or ("email" in labelled and "id" not in foreign) or (labelled and not foreign):
        return Claim(Verdict.SURE, "it holds an identifier of theirs")
    if foreign and labelled:
        reason = f"it has an identifier of theirs, but also {DIFFERENT[foreign[0]]}"
        return page.profile.possible(page.profile.dossier.clues[0].value, reason, "conflict")
    if foreign:
        return Claim(Verdict.OTHER, f"it has {DIFFERENT[foreign[0]]}")
    for hit in anchors:
        unit = page.source.unit(hit.start)
        if not page.draws_distinction(unit) and not names_third_party(page.source.lead_in(hit.start)):
            return Claim(Verdict.SURE, "it holds an identifier of theirs")
    if _holds_a_stranger(page, part):
        return page.profile.possible(page.profile.dossier.clues[0].value, STRANGER, "stranger")
    if any(page.is_unfamiliar(detail) for detail in details) and not any(map(page.is_ours, details)):
        reason = "the contact details beside it differ"
        if named_by and named_by[0].is_sure:
            return page.profile.possible(
                page.text[slice(*named_by[0].span)], reason, named_by[0].clue, reason
            )
    return None


def _holds_a_stranger(page: Page, part: Part) -> bool:
    """Whether a different id or e-mail address stands in a place, and nothing says whose it is."""
    return any(
        page.is_foreign(detail)
        and standing(page.source, detail, part) != Standing.THIRD_PARTY
        and not page.other_names(page.source.line(detail.start))
        and not in_anothers_part(page, detail.start, part)
        for detail in page.details((part.start, part.end))
    )


def by_name(hits: list[Hit]) -> Claim | None:
    """The claim of the surest match. A given name alone makes no place theirs."""
    telling = [hit for hit in hits if hit.kind != Form.GIVEN or hit.is_sure]
    order = [Verdict.OTHER, Verdict.SURE, Verdict.POSSIBLE]
    return min((hit.claim for hit in telling), key=lambda claim: order.index(claim.verdict), default=None)


def weigh(hits: list[Hit], evidence: Claim | None) -> Claim | None:
    """Whose a place is, by the matches that name its subject and by the identifiers in it."""
    named = by_name(hits)
    if evidence is None or (named and named.verdict == Verdict.OTHER):
        return named
    if evidence.verdict == Verdict.SURE and all(hit.is_doubtful and hit.kind == Form.TITLED for hit in hits):
        return named
    if evidence.verdict == Verdict.OTHER and all(hit.kind not in NAME_FORMS for hit in hits):
        return None
    if evidence.verdict == Verdict.POSSIBLE and all(hit.kind not in (Form.FULL, *UNIQUE) for hit in hits):
        return named
    return evidence


def claim_for(page: Page, part: Part) -> tuple[Claim, list[Hit]] | None:
    """Whose a part is, and the matches that name its subject."""
    return page.remember(("claim", part), lambda: _claim_for(page, part))


def _claim_for(page: Page, part: Part) -> tuple[Claim, list[Hit]] | None:
    subject = subject_hits(page, part)
    if not subject.hits:
        return _under_an_unknown_name(page, part) or _under_their_number(page, part)
    claim = weigh(subject.hits, identity(page, part, subject.hits))
    if claim is None:
        return None
    if _is_first_of_many(page, part, subject.hits[0]):
        return None
    doubt = subject.doubt or crowding(page, part) or _turns_away(page, part)
    doubt = doubt or _may_be_a_relatives(page, part, subject.hits)
    if doubt and claim.verdict != Verdict.OTHER:
        is_named = any(hit.kind == Form.FULL for hit in subject.hits)
        if not (claim.decision(page.profile.answers, "") or is_named):
            return None
        label = page.text[slice(*subject.hits[0].span)]
        claim = Claim(Verdict.POSSIBLE, doubt, page.profile.key("extent", doubt), label, is_extent=True)
    return claim, subject.hits


def _under_an_unknown_name(page: Page, part: Part) -> tuple[Claim, list[Hit]] | None:
    """While their name is not known, a place that is headed by any name may be theirs."""
    if page.profile.names:
        return None
    hits = [
        hit
        for hit in page.within((part.start, part.end))
        if hit.is_anchored
        and not page.has_a_role(hit)
        and not in_anothers_part(page, hit.start, part)
        and not any(page.is_foreign(detail) for detail in page.details(page.source.unit(hit.start)))
    ]
    name = heading_name(page, part) if hits else ""
    if not name:
        return None
    question = page.profile.key("extent", letters(name))
    return Claim(Verdict.POSSIBLE, NAMELESS, question, name, is_extent=True), hits


def _under_their_number(page: Page, part: Part) -> tuple[Claim, list[Hit]] | None:
    """A record or a row that is kept under a number of theirs may be theirs altogether."""
    if part.kind == PartKind.ROW and part.fields:
        key = part.fields[0][1:]
    elif part.is_entry and part.kind == PartKind.RECORD:
        key = part.head
    else:
        return None
    hits = [hit for hit in page.within(key) if hit.kind == "number" and hit.span == key]
    if not hits or hits[0].claim.decision(page.profile.answers, "") is False or subject_of(page, part):
        return None
    question = page.profile.key("extent", _NUMBERED)
    return Claim(Verdict.POSSIBLE, _NUMBERED, question, page.text[slice(*key)], is_extent=True), hits


def heading_name(page: Page, part: Part) -> str:
    """The name that a part gives its subject, whether or not it is a well-known one."""
    other = subject_of(page, part)
    if other:
        return "" if page.is_comparable(other.identifier) else other.name
    head = page.text[slice(*part.head)]
    if part.kind in (PartKind.SECTION, PartKind.DOCUMENT) and looks_like_name(head):
        return head
    return introduced_name(page) if part.parent is None else ""


def _turns_away(page: Page, part: Part) -> str:
    """A section runs to the next heading, but agents append other matters without one."""
    if part.kind != PartKind.SECTION:
        return ""
    for earlier, later in pairwise(part.children):
        is_ruled_off = _RULE.search(page.text, earlier.end, later.start) and later.kind != PartKind.SECTION
        opens = later.kind == PartKind.BLOCK and any(
            name.start == later.start for name in page.other_names(later.head)
        )
        is_silent = not personal_hits(page, (later.start, later.end))
        if ((is_ruled_off or opens) and is_silent) or _is_namesakes_entry(page, later):
            return "it may go on to other matters"
    return ""


def _may_be_a_relatives(page: Page, part: Part, hits: list[Hit]) -> str:
    """Under a heading with only the family name, their identifier may belong to something appended."""
    if part.kind != PartKind.SECTION:
        return ""
    if any(hit.is_sure or hit.kind not in (Form.FAMILY, Form.TITLED) for hit in hits):
        return ""
    anchors = [hit for hit in page.within((part.start, part.end)) if hit.is_anchored]
    if not anchors:
        return ""
    before = _WORD_BEFORE.search(page.text, part.head[0], hits[0].start)
    has_given_name = before is not None and before[1][0].isupper() and letters(before[1]) not in COMMON
    starts_an_entry = anchors[0].kind == Form.FULL and page.text.endswith("\n**", 0, anchors[0].start)
    if has_given_name or starts_an_entry:
        return "its heading may name someone else with their family name"
    return ""


def _is_first_of_many(page: Page, part: Part, hit: Hit) -> bool:
    """Whether a text without a title only happens to begin with their entry."""
    is_untitled = part.parent is None and part.head[0] == part.head[1]
    if not is_untitled or page.source.outline.at(hit.start).is_entry:
        return False
    return any(crowd(page, part, limit=1))


def own_share(page: Page, part: Part) -> Part:
    """A section without the entries at its end that are about other people, as under a bold name."""
    if part.kind != PartKind.SECTION or not personal_hits(page, part.head):
        return part
    children = list(part.children)
    while children and _is_anothers_entry(page, children[-1]):
        children.pop()
    if len(children) == len(part.children):
        return part
    end = part.children[len(children)].start
    return replace(part, end=end, children=children, fields=[each for each in part.fields if each.end <= end])


def _is_anothers_entry(page: Page, part: Part) -> bool:
    if part.kind not in (PartKind.BLOCK, PartKind.SECTION) or names_third_party(page.text[slice(*part.head)]):
        return False
    other = subject_of(page, part)
    return _is_namesakes_entry(page, part) or (other is not None and bool(other.name or other.identifier))


def _is_namesakes_entry(page: Page, part: Part) -> bool:
    """Whether a block is headed by their name in bold, with a different id or e-mail address."""
    if part.kind != PartKind.BLOCK or len(part.children) < 2 or not page.text.startswith("**", part.start):
        return False
    hits = personal_hits(page, (part.start, part.end))
    if not hits or hits[0].start != part.start + 2 or hits[0].claim.verdict != Verdict.OTHER:
        return False
    return not any(hit.is_anchored for hit in hits)


def crowding(page: Page, part: Part) -> str:
    with_place, with_line = crowd(page, part, limit=2)
    if with_place or len(with_line) > 1:
        return "it also holds other people's details"
    return ""
