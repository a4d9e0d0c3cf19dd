"""Decides whether a part of a text, or the whole of it, is about the person."""

import re
from dataclasses import replace
from typing import NamedTuple

from console.text.structure import Field, Part, PartKind, Span
from console.text.structure.parts import Edit, apply

from . import words
from .details import Detail
from .dossier import Claim, Verdict
from .labels import Standing, names_third_party, standing
from .mentions import Form
from .others import PREAMBLE, crowd, subject_of
from .page import DIFFERENT, NAME_FORMS, UNIQUE, Hit, Page
from .words import label_kind, letters

PERSONAL = NAME_FORMS | UNIQUE
STRANGER = "it holds an id or an e-mail address that is not known to be theirs"

_AND = r"(?:and|und|&|\+|/|or|oder|vs\.?)"
_WITH_ANOTHER = re.compile(rf"[*_)\]]* {_AND} [*_\[]*[A-ZÄÖÜ]|, [A-ZÄÖÜ]\w+(?: [A-ZÄÖÜ]\w+)(?:,| {_AND} |\Z)")
_AFTER_ANOTHER = re.compile(rf"[A-ZÄÖÜ]\w+[*_)\]]* {_AND} [*_\[]*\Z")
_ROLE_AFTER = re.compile(r"(?:['’]s| ?\()\s*([^\W\d_]+)")
_COLON_AFTER = re.compile(r"[*_\]]*(?: ?[(<][^()<>\n]{0,80}[)>])?[*_]*(?::| [-–—|] |;|\t)")
_SPOKE_WITH = re.compile(
    r"\b(?:call(?:ed|back)?|chat|spoke|talked|e-?mail|message|complaint|request|anruf|rückruf|gespräch|telefonat"
    r"|mail|beschwerde|anfrage|reklamation) (?:with|from|to|by|von|mit|an|bei)\W*\Z",
    re.IGNORECASE,
)
_NOT_THE_SUBJECT = words.ROLES | {
    "with",
    "mit",
    "from",
    "von",
    "like",
    "wie",
    "except",
    "außer",
    "see",
    "siehe",
}
_HEADING_ROLES = words.ROLES - {"contact", "kontakt"}
_FIELD_LINE = re.compile(r"[-*+ ]*[^\W\d_][^:|]{0,40}:|.*\||#")
_TITLE_KEYS = ("title", "titel")


class Subject(NamedTuple):
    """The matches that name a part's subject. `doubt` says why the part may hold more than them."""

    hits: list[Hit]
    doubt: str = ""


_NOBODY = Subject([])


def subject_hits(page: Page, part: Part) -> Subject:
    if part.kind in (PartKind.ITEM, PartKind.LINE):
        return _line(page, part)
    if part.kind == PartKind.BLOCK:
        found = _block(page, part)
    elif part.is_entry:
        found = _exactly(page, part.head)
    else:
        found = headed(page, part.head)
    if found.hits or part.kind in (PartKind.LIST, PartKind.VALUE):
        return found
    return _by_fields(page, part)


def _personal(page: Page, span: Span) -> list[Hit]:
    return [hit for hit in page.within(span) if hit.kind in PERSONAL]


def _rest(page: Page, span: Span) -> list[str]:
    """The words of a span that are no match, number or common word."""
    text = page.text[slice(*span)]
    known = [hit.span for hit in page.within(span)] + [detail[:2] for detail in page.details(span)]
    text = apply(text, [Edit(start - span[0], end - span[0], " ") for start, end in known])
    text = re.sub(r"\([^()]*\)|\.\w{2,5}\Z", " ", text)
    return [
        word for word in words.words(text) if word.isalpha() and word not in words.COMMON and len(word) > 1
    ]


def _shares_the_stage(page: Page, span: Span, hit: Hit) -> bool:
    """Whether someone else is named on equal terms."""
    if _WITH_ANOTHER.match(page.text[hit.end : span[1]]) or _AFTER_ANOTHER.search(
        page.text, span[0], hit.start
    ):
        return True
    return any(
        not names_third_party(page.text[max(name.start - 25, span[0]) : name.start] + " ")
        and words.ROLES.isdisjoint(words.words(page.text[span[0] : name.start])[-2:])
        for name in page.other_names(span)
    )


def _belongs_to_a_role(page: Page, span: Span, hit: Hit, roles: frozenset[str]) -> bool:
    before = page.text[span[0] : hit.start]
    after = _ROLE_AFTER.match(page.text, hit.end, span[1])
    if after and names_third_party(after[1]):
        return True
    last = words.words(before)[-3:]
    if _SPOKE_WITH.search(before):
        return False
    is_relative = last[-1:] in (["of"], ["von"]) and not words.THIRD_PARTIES.isdisjoint(last)
    return is_relative or not roles.isdisjoint(last[-2:])


def headed(page: Page, span: Span) -> Subject:
    """For a heading, a title or a segment of a path."""
    hits = _personal(page, span)
    if not hits or _shares_the_stage(page, span, hits[0]):
        return _NOBODY
    if _belongs_to_a_role(page, span, hits[0], _HEADING_ROLES):
        return _NOBODY
    if len(_rest(page, (span[0], hits[0].start))) > 2:
        return Subject(hits, "its heading is about more than them")
    return Subject(hits)


def _exactly(page: Page, span: Span) -> Subject:
    """For a key or a value, which must be the person and little else."""
    hits = _personal(page, span)
    if not hits or len(_rest(page, span)) > 1 or _shares_the_stage(page, span, hits[0]):
        return _NOBODY
    if _belongs_to_a_role(page, span, hits[0], words.ROLES):
        return _NOBODY
    if sum(detail.kind == "email" and not page.is_ours(detail) for detail in page.details(span)) > len(
        [hit for hit in hits if hit.kind in NAME_FORMS]
    ):
        return _NOBODY
    return Subject(hits)


def _line(page: Page, part: Part) -> Subject:
    hits = _personal(page, part.head)
    if not hits:
        return _NOBODY
    first = hits[0]
    start, end = part.head
    field = next((field for field in part.fields if field.end == end and field.start <= first.start), None)
    is_alone = field is not None and not words.words(page.text[hits[-1].end : end])
    is_labelled = field is not None and (label_kind(field.key) or names_third_party(field.key))
    if field and is_labelled and (label_kind(field.key) != "name" or (is_alone and not part.children)):
        return _NOBODY
    leads = PREAMBLE.match(page.text, start, first.start)
    is_first = bool(leads and leads.end() == first.start) or bool(field and label_kind(field.key))
    is_entry = is_first and _COLON_AFTER.match(page.text, first.end, end)
    if is_entry and not _belongs_to_a_role(page, part.head, first, words.ROLES):
        return Subject(hits)
    if part.kind == PartKind.LINE or _shares_the_stage(page, part.head, first):
        return _NOBODY
    if _belongs_to_a_role(page, part.head, first, _NOT_THE_SUBJECT):
        return _NOBODY
    if any(
        detail.kind in UNIQUE and page.is_foreign(detail) for detail in page.details((start, first.start))
    ):
        return _NOBODY
    if is_first:
        return Subject(hits)
    before = page.text[start : first.start]
    is_aside = re.search(r"[a-zäöüß]{3}[.!?;] |\([^)]*\Z", before) or len(words.words(before)) > 9
    # What stands in another person's place is about that person first.
    if is_aside or is_alone or any(subject_of(page, holder) for holder in part.ancestors()):
        return _NOBODY
    return Subject(hits)


def _block(page: Page, part: Part) -> Subject:
    """A line with only their name is a heading if it is bold, ends in a colon or stands over a list."""
    if len(part.children) < 2:
        return _NOBODY
    head = page.text[slice(*part.head)]
    second = part.children[1]
    is_heading = head.endswith((":", "**")) or second.kind == PartKind.ITEM or second.fields
    says_more = re.search(r"[:.][*_]*\s+\w{2}|\.\Z", re.sub(r"\(.*\)|\b\w{1,4}\. ", "", head))
    if is_heading and not says_more and not _rest(page, part.head):
        return _exactly(page, part.head)
    return _NOBODY


def _by_fields(page: Page, part: Part) -> Subject:
    if part.is_entry and not words.ROLES.isdisjoint(words.words(page.text[slice(*part.head)])):
        return _NOBODY
    fields = list(part.fields)
    records = (
        [part] if part.parent else [child for child in part.children[:1] if child.kind == PartKind.RECORD]
    )
    for record in records:
        for child in record.children:
            if child.kind == PartKind.RECORD and label_kind(page.text[slice(*child.head)]) == "name":
                fields += child.fields
    if part.parent is None and part.children and _is_profile_section(page, part.children[0]):
        fields += part.children[0].fields
    strong: list[Hit] = []
    weak: list[tuple[Hit, str]] = []
    for field in fields:
        hits = _field_hits(page, field)
        if not hits or not _comes_first(page, part, field):
            continue
        if _names_the_subject(page, part, field, hits):
            strong += hits
        elif hits[0].start == field.start and _may_name_the_subject(page, part, field):
            weak += [(hit, field.key) for hit in hits]
    other = subject_of(page, part) if strong or weak else None
    if other and other.name:
        if any(hit.kind in ("id", "email") for hit in strong):
            return Subject(strong, "it gives another name")
        return _NOBODY
    if strong and _has_two_subjects(page, fields):
        return _NOBODY
    if strong:
        return Subject(strong)
    if weak and not other:
        return Subject([hit for hit, _ in weak], f"they are only named under “{weak[0][1]}”")
    return _NOBODY


def _is_profile_section(page: Page, part: Part) -> bool:
    heading = words.words(page.text[slice(*part.head)])
    return part.kind == PartKind.SECTION and bool(heading) and words.PROFILE_FILES.issuperset(heading)


def _field_hits(page: Page, field: Field) -> list[Hit]:
    span = (field.start, field.end)
    if not page.within(span):
        return []
    if letters(field.key) in _TITLE_KEYS:
        found = headed(page, span)
        return [] if found.doubt else found.hits
    return _exactly(page, span).hits


def _comes_first(page: Page, part: Part, field: Field) -> bool:
    """In Markdown, a label far down speaks for its own paragraph only."""
    if part.kind in (PartKind.ROW, PartKind.RECORD):
        return True
    holder = page.source.outline.at(field.start)
    if holder.is_entry:
        return True
    before = page.text[max(part.start, page.source.outline.root.head[1]) : holder.start].splitlines()
    if part.kind == PartKind.SECTION:
        before = before[1:]
    if _opening_name(page, part):
        before = before[1:]
    return all(_FIELD_LINE.match(line) or not words.words(line) for line in before)


def _names_the_subject(page: Page, part: Part, field: Field, hits: list[Hit]) -> bool:
    kind = page.source.label_kind(field)
    key = letters(field.key)
    if kind in ("name", "id") or key in _TITLE_KEYS or (key == "id" and hits[0].kind == "id"):
        return True
    if (_is_listed(part) or _opening_name(page, part)) and (kind in ("email", "phone") or not key):
        return True
    return part.kind == PartKind.ROW and field == part.fields[0] and _is_no_role(field.key)


def _may_name_the_subject(page: Page, part: Part, field: Field) -> bool:
    if part.kind == PartKind.DOCUMENT:
        return page.source.label_kind(field) == "email"
    is_remark = re.search("note|comment|text|summary|notiz|bemerkung", field.key.lower())
    return _is_listed(part) and _is_no_role(field.key) and not is_remark


def _is_listed(part: Part) -> bool:
    """Whether it is a row, or a record that has no key of its own."""
    return part.kind == PartKind.ROW or (part.kind == PartKind.RECORD and part.head[0] == part.head[1])


def _opening_name(page: Page, part: Part) -> bool:
    """Whether a document or a block begins with their full name."""
    hits = page.within((part.start, part.start + 40))
    if part.kind not in (PartKind.DOCUMENT, PartKind.BLOCK) or not hits or hits[0].kind != Form.FULL:
        return False
    return PREAMBLE.fullmatch(page.text, part.start, hits[0].start) is not None


def _is_no_role(key: str) -> bool:
    return words.ROLES.isdisjoint(words.words(key)) and not names_third_party(key)


def _has_two_subjects(page: Page, fields: list[Field]) -> bool:
    keys = [letters(field.key) for field in set(fields) if page.source.label_kind(field) in ("name", "id")]
    return len(keys) > len(set(keys))


def own_details(page: Page, part: Part, named_by: list[Hit]) -> list[Detail]:
    """The details that a place gives as its subject's."""
    found = [detail for hit in named_by if hit.kind in NAME_FORMS for detail in page.attached(hit)]
    for detail in page.details((part.start, part.end)):
        field = page.source.field_at(detail.start)
        is_cell = field in part.fields and field is not None and field.start == detail.start
        is_bare = (
            is_cell and field is not None and letters(field.key) in ("", "id") and detail.kind != "number"
        )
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
        if part.children and not _personal(page, (part.start, part.end)):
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
    labelled = {
        hit.kind for hit in anchors for detail in details if detail.start < hit.end and hit.start < detail.end
    }
    labelled |= {hit.kind for hit in named_by if hit in anchors}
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
    subject = subject_hits(page, part)
    if not subject.hits:
        return None
    claim = weigh(subject.hits, identity(page, part, subject.hits))
    if claim is None:
        return None
    if _is_first_of_many(page, part, subject.hits[0]):
        return None
    doubt = subject.doubt or crowding(page, part)
    if doubt and claim.verdict == Verdict.SURE:
        label = page.text[slice(*subject.hits[0].span)]
        claim = Claim(Verdict.POSSIBLE, doubt, page.profile.key("extent", doubt), label, is_extent=True)
    elif doubt and claim.verdict == Verdict.POSSIBLE:
        return None
    return claim, subject.hits


def _is_first_of_many(page: Page, part: Part, hit: Hit) -> bool:
    """Whether a text without a title only happens to begin with their entry."""
    is_untitled = part.parent is None and part.head[0] == part.head[1]
    if not is_untitled or page.source.outline.at(hit.start).is_entry:
        return False
    return any(crowd(page, part, limit=1))


def own_share(page: Page, part: Part) -> Part:
    """A section without the entries at its end that are about other people, as under a bold name."""
    if part.kind != PartKind.SECTION or not _personal(page, part.head):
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
    return other is not None and bool(other.name or other.identifier)


def crowding(page: Page, part: Part) -> str:
    with_place, with_line = crowd(page, part, limit=2)
    if with_place or len(with_line) > 1:
        return "it also holds other people's details"
    return ""
