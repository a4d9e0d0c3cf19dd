"""Finds the matches by which an item, a block, a record or a whole text names its subject."""

import re

from console.text.structure import Part, PartKind

from . import words
from .details import looks_like_name
from .full_names import Form
from .headings import (
    NOBODY,
    Subject,
    belongs_to_a_role,
    headed,
    names_only_them,
    other_words,
    personal_hits,
    shares_the_stage,
)
from .hits import NAME_FORMS, Hit
from .labels import names_third_party
from .others import INTRODUCING, PREAMBLE, subject_of
from .page import Page
from .source import overlaps
from .subject_fields import by_fields
from .words import is_profile, label_kind

_COLON_AFTER = re.compile(r"[*_\]]*(?: ?[(<][^()<>\n]{0,80}[)>])?[*_]*(?::| [-–—|] |;|\t)")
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
_SENTENCE_END = re.compile(r"[^\W\d_]{3}[.!?;] ")
_INTRODUCTION = re.compile(rf"\W*{INTRODUCING}?\W*")
_CAPITALISED_PAIR = re.compile(r"(?<![0-9] )\b[A-Z][a-z]+ [A-Z][a-z]+\b")
_MAYBE_MORE = "the item may be about more than them"


def subject_hits(page: Page, part: Part) -> Subject:
    if part.kind in (PartKind.ITEM, PartKind.LINE):
        return _line(page, part)
    if part.kind == PartKind.BLOCK:
        found = _block(page, part)
    elif part.is_entry:
        found = names_only_them(page, part.head)
    else:
        found = headed(page, part.head)
    is_one_line = part.kind == PartKind.BLOCK and len(part.children) == 1
    if found.hits or is_one_line or part.kind in (PartKind.LIST, PartKind.VALUE):
        return found
    found = by_fields(page, part)
    if part.parent is None and (found.doubt or not found.hits):
        introduced = _introduced(page)
        return introduced if introduced.hits else found
    return found


def _introduced(page: Page) -> Subject:
    """A profile that starts by naming them, or a text that starts like a business card."""
    names = [hit for hit in page.within((0, 120)) if hit.kind == Form.FULL]
    if not names or page.other_names((0, names[0].start)):
        return NOBODY
    first = names[0]
    line = page.source.line(first.start)
    if first.start == 0 and not words.words(page.text[first.end : line[1]]) and page.attached(first):
        return Subject([first])
    if belongs_to_a_role(page, line, first, words.ROLES):
        return NOBODY
    is_introduced = _INTRODUCTION.fullmatch(page.text, line[0], first.start)
    if not is_profile(page.source.path):
        says_so = is_introduced and not words.SUBJECTS.isdisjoint(
            words.words(page.text[line[0] : first.start])
        )
        return Subject([first], "it starts by introducing them") if says_so else NOBODY
    if is_introduced:
        return Subject([first])
    return Subject([first], "it is named like a profile, and names them near its start")


def _line(page: Page, part: Part) -> Subject:
    hits = personal_hits(page, part.head)
    if not hits:
        return NOBODY
    first = hits[0]
    start, end = part.head
    field = next((field for field in part.fields if field.end == end and field.start <= first.start), None)
    kind = label_kind(field.key) if field else ""
    # A label with nothing but them after it describes what holds the line.
    is_alone = field is not None and not words.words(page.text[hits[-1].end : end])
    if (
        field
        and (kind or names_third_party(field.key))
        and (kind != "name" or (is_alone and not part.children))
    ):
        return NOBODY
    is_first = bool(kind or PREAMBLE.fullmatch(page.text, start, first.start))
    is_entry = is_first and _COLON_AFTER.match(page.text, first.end, end)
    if is_entry and not belongs_to_a_role(page, part.head, first, words.ROLES):
        return Subject(hits)
    if part.kind == PartKind.LINE or (is_alone and not is_first) or _only_mentions(page, part, hits):
        return NOBODY
    if is_first:
        return Subject(hits, _further_doubt(page, part, first))
    before = page.text[start : first.start]
    is_aside = re.search(r"[a-zäöüß]{3}[.!?;] |\([^)]*\Z", before) or len(words.words(before)) > 9
    # What stands in another person's place is about that person first.
    if is_aside or any(subject_of(page, holder) for holder in part.ancestors()):
        return NOBODY
    opening = [word for word in words.words(before) if word.isalpha()]
    if opening and opening[0] not in words.ACTIONS and not words.COMMON.issuperset(opening):
        return Subject(hits, _MAYBE_MORE)
    return Subject(hits, _further_doubt(page, part, first))


def _only_mentions(page: Page, item: Part, hits: list[Hit]) -> bool:
    """Whether an item's first sentence has them in a role, or among other people."""
    first = hits[0]
    sentence = _SENTENCE_END.search(page.text, first.end, item.head[1])
    opening = (item.head[0], sentence.end() if sentence else item.head[1])
    if shares_the_stage(page, opening, first) or belongs_to_a_role(page, item.head, first, _NOT_THE_SUBJECT):
        return True
    attached = [detail for hit in hits if hit.kind in NAME_FORMS for detail in page.attached(hit)]
    return any(page.is_foreign(detail) and detail not in attached for detail in page.details(opening))


def _further_doubt(page: Page, item: Part, first: Hit) -> str:
    """Two capitalised words may be a product, or a name that is not well known."""
    if shares_the_stage(page, item.head, first):
        return _MAYBE_MORE
    if page.source.is_german(first.start):
        return ""
    for pair in _CAPITALISED_PAIR.finditer(page.text, *item.head):
        is_known = any(overlaps(hit.span, pair.span()) for hit in page.within(item.head))
        before = words.words(page.text[item.head[0] : pair.start()])[-2:]
        is_explained = not words.ARTICLES.isdisjoint(before[-1:]) or not words.ROLES.isdisjoint(before)
        if looks_like_name(pair[0]) and not (is_known or is_explained or names_third_party(" ".join(before))):
            return _MAYBE_MORE
    return ""


def _block(page: Page, part: Part) -> Subject:
    """A line with only their name is a heading if it is bold, ends in a colon or stands over a list."""
    if len(part.children) < 2:
        return NOBODY
    head = page.text[slice(*part.head)]
    second = part.children[1]
    is_heading = head.endswith((":", "**")) or second.kind == PartKind.ITEM or second.fields
    says_more = re.search(r"[:.][*_]*\s+\w{2}|\.\Z", re.sub(r"\(.*\)|\b\w{1,4}\. ", "", head))
    if is_heading and not says_more and not other_words(page, part.head):
        return names_only_them(page, part.head)
    return NOBODY
