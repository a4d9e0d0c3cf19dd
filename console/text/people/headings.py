"""Tells whether a heading, a key or a value names the person as its subject."""

import re
from typing import NamedTuple

from console.text.structure import Span
from console.text.structure.parts import Edit, apply

from . import words
from .hits import NAME_FORMS, UNIQUE, Hit
from .labels import names_third_party
from .page import Page

PERSONAL = NAME_FORMS | UNIQUE
_AND = r"(?:and|und|&|\+|/|or|oder|vs\.?)"
_WITH_ANOTHER = re.compile(rf"[*_)\]]* {_AND} [*_\[]*[A-ZÄÖÜ]|, [A-ZÄÖÜ]\w+(?: [A-ZÄÖÜ]\w+)(?:,| {_AND} |\Z)")
_AFTER_ANOTHER = re.compile(rf"[A-ZÄÖÜ]\w+[*_)\]]* {_AND} [*_\[]*\Z")
_ROLE_AFTER = re.compile(r"(?:['’]s| ?\()\s*([^\W\d_]+)")
_SPOKE_WITH = re.compile(
    r"\b(?:call(?:ed|back)?|chat|spoke|talked|e-?mail|message|complaint|request|anruf|rückruf|gespräch|telefonat"
    r"|mail|nachricht|beschwerde|anfrage|reklamation) (?:with|from|to|by|von|mit|an|bei)\W*\Z",
    re.IGNORECASE,
)
_HEADING_ROLES = words.ROLES - {"contact", "kontakt", "escalation"}

A_ROLE = "its title gives them a role"
THEIR_WORK = "it may be their work, and about others"
MORE_THAN_THEM = "its title is about more than them"


class Subject(NamedTuple):
    """The matches that name a part's subject. `doubt` says why the part may hold more than them."""

    hits: list[Hit]
    doubt: str = ""


NOBODY = Subject([])


def personal_hits(page: Page, span: Span) -> list[Hit]:
    return [hit for hit in page.within(span) if hit.kind in PERSONAL or _is_their_number(page, hit)]


def _is_their_number(page: Page, hit: Hit) -> bool:
    """As in `Member M-1234`, where an order's number would not name them."""
    if hit.kind != "number":
        return False
    field = page.source.field_at(hit.start)
    if field and field.start == hit.start and page.source.label_kind(field) in ("id", "name"):
        return True
    return not words.SUBJECTS.isdisjoint(words.words(page.source.lead_in(hit.start))[-1:])


def other_words(page: Page, span: Span) -> list[str]:
    """The words of a span that are no match, number or common word."""
    text = page.text[slice(*span)]
    known = [hit.span for hit in page.within(span)] + [detail[:2] for detail in page.details(span)]
    text = apply(text, [Edit(start - span[0], end - span[0], " ") for start, end in known])
    text = re.sub(r"\([^()]*\)|\.\w{2,5}\Z", " ", text)
    return [
        word for word in words.words(text) if word.isalpha() and word not in words.COMMON and len(word) > 1
    ]


def shares_the_stage(page: Page, span: Span, hit: Hit) -> bool:
    """Whether someone else is named on equal terms."""
    joined = _WITH_ANOTHER.match(page.text, hit.end, span[1])
    if joined and not page.within((hit.end, joined.end())):
        return True
    if _AFTER_ANOTHER.search(page.text, span[0], hit.start):
        return True
    return any(
        not names_third_party(page.text[max(name.start - 25, span[0]) : name.start] + " ")
        and words.ROLES.isdisjoint(words.words(page.text[span[0] : name.start])[-2:])
        for name in page.other_names(span)
    )


def belongs_to_a_role(page: Page, span: Span, hit: Hit, roles: frozenset[str]) -> bool:
    before = page.text[span[0] : hit.start]
    after = _ROLE_AFTER.match(page.text, hit.end, span[1])
    # A store called `Ann's assistant` is hers.
    if after and names_third_party(after[1]) and page.source.label != "store name":
        return True
    last = words.words(before)[-3:]
    if _SPOKE_WITH.search(before):
        return False
    is_relative = last[-1:] in (["of"], ["von"]) and not words.THIRD_PARTIES.isdisjoint(last)
    return is_relative or not roles.isdisjoint(last[-2:])


def headed(page: Page, span: Span) -> Subject:
    """For a heading, a title or a segment of a path."""
    hits = personal_hits(page, span)
    if not hits or shares_the_stage(page, span, hits[0]):
        return NOBODY
    if belongs_to_a_role(page, span, hits[0], _HEADING_ROLES):
        is_label = page.source.label is None and page.text[span[0] : hits[0].start].rstrip().endswith(":")
        is_loose = not belongs_to_a_role(page, span, hits[0], _HEADING_ROLES - words.LOOSE_ROLES)
        return Subject(hits, A_ROLE) if is_label or is_loose else NOBODY
    if _is_their_work(page, span, hits):
        return Subject(hits, THEIR_WORK)
    if len(other_words(page, (span[0], hits[0].start))) > 2:
        return Subject(hits, MORE_THAN_THEM)
    return Subject(hits)


def _is_their_work(page: Page, span: Span, hits: list[Hit]) -> bool:
    """As in `Handover from Ann Lee` and `Spring campaign (Ann Lee)`. A customer's id settles it."""
    if any(hit.kind == "id" for hit in hits):
        return False
    if not words.WORK_TOPICS.isdisjoint(words.words(page.text[slice(*span)])):
        return True
    is_aside = page.text.endswith("(", span[0], hits[0].start)
    return is_aside and bool(other_words(page, (span[0], hits[0].start)))


def names_only_them(page: Page, span: Span) -> Subject:
    """For a key or a value, which must be the person and little else."""
    hits = personal_hits(page, span)
    if not hits or len(other_words(page, span)) > 1 or shares_the_stage(page, span, hits[0]):
        return NOBODY
    if belongs_to_a_role(page, span, hits[0], words.ROLES):
        return NOBODY
    if sum(detail.kind == "email" and not page.is_ours(detail) for detail in page.details(span)) > len(
        [hit for hit in hits if hit.kind in NAME_FORMS]
    ):
        return NOBODY
    return Subject(hits)
