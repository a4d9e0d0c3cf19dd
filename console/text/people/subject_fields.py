"""Finds the labelled values by which a record, a row or a text names its subject."""

import re

from console.text.structure import Field, Part, PartKind

from . import words
from .details import looks_like_name
from .full_names import Form
from .headings import (
    NOBODY,
    Subject,
    headed,
    names_only_them,
)
from .hits import Hit
from .labels import names_third_party
from .others import MAX_FIELDS, PREAMBLE, subject_of
from .page import Page
from .words import label_kind, letters

_FIELD_LINE = re.compile(r"[-*+ ]*[^\W\d_][^:|]{0,40}:|.*\||#")
_MAYBE_OTHERS = "it may list other people too"
_TITLE_KEYS = ("title", "titel")
_BELONGINGS = words.THIRD_PARTIES | words.PRODUCTS | {f"{word}s" for word in words.PRODUCTS}


def by_fields(page: Page, part: Part) -> Subject:
    if part.is_entry and not words.ROLES.isdisjoint(words.words(page.text[slice(*part.head)])):
        return NOBODY
    fields = part.fields[:MAX_FIELDS]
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
        return NOBODY
    if strong and _has_two_subjects(page, fields):
        return NOBODY
    if strong:
        return Subject(strong, _field_doubt(page, part, strong))
    if weak and not other:
        return Subject([hit for hit, _ in weak], f"they are only named under “{weak[0][1]}”")
    return NOBODY


def _field_doubt(page: Page, part: Part, hits: list[Hit]) -> str:
    """Settings hold an e-mail address too, and a text may be from them without being about them."""
    keys = {field.key for field in part.fields[:MAX_FIELDS] if page.within(field[1:])}
    is_sender = bool(keys) and {letters(key) for key in keys} <= {"from", "von"}
    if is_sender and (part.parent is None or _has_another(page, part)):
        return "they are only named as its sender"
    if (
        part.kind == PartKind.ROW
        and keys == {""}
        and any(_may_be_another(page, each) for each in part.fields)
    ):
        return _MAYBE_OTHERS
    if part.kind == PartKind.RECORD and _holds_a_second_person(page, part, hits):
        return _MAYBE_OTHERS
    is_keyed = part.parent is None or (part.kind == PartKind.RECORD and not _is_listed(part))
    if is_keyed and all(hit.kind in ("email", "phone") for hit in hits) and not _opening_name(page, part):
        return "it gives only their contact details"
    return ""


def _may_be_another(page: Page, cell: Field) -> bool:
    """Without a header, nothing says that a name or an id in another cell is not a second person."""
    span = (cell.start, cell.end)
    if page.within(span):
        return False
    text = page.text[slice(*span)]
    is_name = looks_like_name(text) or letters(text) in words.PLAIN_GIVEN_NAMES
    return is_name or any(page.is_foreign(each) or page.is_unfamiliar(each) for each in page.details(span))


def _holds_a_second_person(page: Page, record: Part, hits: list[Hit]) -> bool:
    """As a team under its head does, or a list of recipients. Their relatives and things do not count."""
    is_named = any(hit.kind not in ("email", "phone") for hit in hits)
    for field in record.fields[:MAX_FIELDS]:
        if not is_named and _is_no_role(field.key) and any(map(page.is_foreign, page.details(field[1:]))):
            return True
    waiting = [record]
    while waiting:
        part = waiting.pop()
        if any(_gives_another_name(page, field, is_nested=part is not record) for field in part.fields):
            return True
        for child in part.children:
            if child.children and _BELONGINGS.isdisjoint(words.words(page.text[slice(*child.head)])):
                waiting.append(child)
    return False


def _gives_another_name(page: Page, field: Field, *, is_nested: bool) -> bool:
    """Beside their own name only a numbered key counts, as in `name2`."""
    key = field.key.rstrip("0123456789_")
    if label_kind(key) != "name" or (key == field.key and not is_nested) or page.within(field[1:]):
        return False
    return looks_like_name(page.text[field.start : field.end])


def _has_another(page: Page, part: Part) -> bool:
    span = (part.start, part.end)
    return page.has_other_name(span) or any(map(page.is_foreign, page.details(span)))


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
    return names_only_them(page, span).hits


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
    is_entry = _is_listed(part) or part.kind == PartKind.SECTION
    is_listed_under = _is_listed(part) and _is_loose_role(field.key) and field in part.fields[:2]
    return is_listed_under or (is_entry and _is_no_role(field.key) and not is_remark)


def _is_loose_role(key: str) -> bool:
    return set(words.words(key)) - {"name", "person"} <= words.LOOSE_ROLES - {"agent", "team", "support"}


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
