"""Recognises the places that are about other people."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from console.text.structure import Field, Part, PartKind, Span

from . import words
from .details import NAME_WORD, Detail, is_role_mailbox, looks_like_name, may_be_name
from .full_names import Form
from .hits import NAME_FORMS
from .labels import names_third_party
from .page import Page
from .words import letters

# Dates, times, ticket numbers, markup and a word such as `Customer` may come before a subject.
PREAMBLE = re.compile(
    r"(?:[\W_]|[0-9]+(?:st|nd|rd|th|am|pm|T|Z)?|[A-Z]{1,5}-[0-9]+"
    r"|(?i:jan|feb|mar|mär|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez)[a-z]*(?=\.? [0-9]|:| [-–])"
    r"|(?i:mon|tue|wed|thu|fri|sat|sun|mo|di|mi|do|fr|sa|so)(?=[.,]? [0-9])"
    r"|(?i:customer|client|user|caller|kunde|kundin|ticket|re|uhr|mr|mrs|ms|dr|herr|frau)\b)*+"
)
_LONGEST_PREAMBLE_WORD = 20
INTRODUCING = (
    r"(?i:(?:the )?(?:user|customer|client)(?:['’]s name)? is|this is|(?:talking|speaking) (?:to|with)"
    r"|(?:der kunde|die kundin|der nutzer|die nutzerin|das) (?:ist|heißt)"
    r"|ich spreche mit|es handelt sich um)"
)
_INTRODUCED = re.compile(rf"^\W*{INTRODUCING} [*_]*((?:(?![a-zß-ÿ]){NAME_WORD} ?){{2,4}})", re.MULTILINE)
_NAME_AND_DETAIL = re.compile(r"[*_]*([^*_(<\n]{3,60}?)[*_]* [(<]")
_LOGGED_NAME = re.compile(r"\W?[0-9][0-9 .:/-]{4,20}\W{0,3}([^:\n]{3,60}):")
# What a place is about is said near its top.
MAX_FIELDS = 40
_LIGHT = (PartKind.ITEM, PartKind.LINE, PartKind.BLOCK)


class Other(NamedTuple):
    """The person whom a place is about. `name` is empty if it gives only their id or e-mail address."""

    name: str
    identifier: str


def subject_of(page: Page, part: Part) -> Other | None:
    """Who else a part is about, if it says so."""
    return page.remember(("subject", part), lambda: _subject_of(page, part))


def _subject_of(page: Page, part: Part) -> Other | None:
    if part.kind == PartKind.BLOCK and not re.search(r"\A\*\*|:\Z", page.text[slice(*part.head)]):
        head = (part.start, part.start)
    else:
        head = part.head
    name = _leading_name(page, head, part.kind in _LIGHT)
    identifier = _first_identifier(page, head, must_lead=part.kind in _LIGHT and not name)
    fields = part.fields
    if part.kind in (PartKind.ITEM, PartKind.LINE) and not part.children:
        fields = []
    named = [field for field in fields[:MAX_FIELDS] if _names_another(page, field, part)]
    # Several names make it a list of people, which is nobody's.
    if named and not name and len({letters(field.key) for field in named}) == len(named):
        name = " ".join(page.text[field.start : field.end] for field in named[:2])
    if not identifier:
        found = [field for field in fields[:MAX_FIELDS] if _is_other_id(page, field)]
        if len(found) == 1:
            identifier = page.text[found[0].start : found[0].end]
    if identifier and not name and _names_them(page, part) and not page.is_comparable(identifier):
        return None
    if name or identifier:
        return Other(name, identifier)
    return None


def introduced_name(page: Page) -> str:
    """The name in `The user is Ida Holm` near the top, unless it is the person's."""
    found = _INTRODUCED.search(page.text, 0, 200)
    if found and looks_like_name(found[1].strip()) and not page.within(found.span(1)):
        return found[1].strip()
    return ""


def _names_them(page: Page, part: Part) -> bool:
    spans = [
        part.head,
        *(field[1:] for field in part.fields[:MAX_FIELDS] if page.source.label_kind(field) == "name"),
    ]
    if any(hit.is_anchored for hit in page.within((part.start, part.end))):
        return True
    return any(hit.kind in NAME_FORMS for span in spans for hit in page.within(span))


def _first_identifier(page: Page, head: Span, *, must_lead: bool) -> str:
    details = _leading(page, head, page.details(head)) if must_lead else page.details(head)
    return next((page.text[each.start : each.end] for each in details if _identifies_another(page, each)), "")


def _leading(page: Page, head: Span, details: list[Detail]) -> Iterator[Detail]:
    """Those with nothing but a preamble before them. A long one is not read again for all that follow it."""
    preamble = PREAMBLE.match(page.text, *head) if details else None
    reach = preamble.end() + _LONGEST_PREAMBLE_WORD if preamble else 0
    return (
        each for each in details if each.start <= reach and PREAMBLE.fullmatch(page.text, head[0], each.start)
    )


def _leading_name(page: Page, head: Span, must_lead: bool) -> str:
    for name in page.other_names(head):
        before = page.text[head[0] : name.start]
        if must_lead and not PREAMBLE.fullmatch(before):
            continue
        if words.ROLES.isdisjoint(words.words(before)[-2:]):
            return page.text[name.start : name.end]
    logged = _LOGGED_NAME.match(page.text, *head)
    if logged and looks_like_name(logged[1]) and not page.within(logged.span(1)):
        return logged[1]
    # A name that is not well known shows by the id or the e-mail address after it.
    found = _NAME_AND_DETAIL.match(page.text, *head)
    if found and may_be_name(found[1]) and all(hit.kind == Form.FAMILY for hit in page.within(found.span(1))):
        details = page.details((found.end(), head[1]))
        if details and details[0].start == found.end() and _identifies_another(page, details[0]):
            return found[1]
    return ""


def _identifies_another(page: Page, detail: Detail) -> bool:
    written = page.text[detail.start : detail.end]
    if detail.kind == "email":
        return not page.is_ours(detail) and not is_role_mailbox(written)
    return detail.kind == "id" and not page.is_ours(detail)


def _names_another(page: Page, field: Field, part: Part) -> bool:
    span = (field.start, field.end)
    is_bare_cell = part.kind == PartKind.ROW and not field.key
    if not is_bare_cell and page.source.label_kind(field) != "name":
        return False
    if any(hit.kind != "address" for hit in page.within(span)):
        return False
    value = re.split(r" [(<–-]", page.text[field.start : field.end])[0]
    key = letters(field.key)
    if page.other_names(span) or (key in words.GIVEN_KEYS | words.FAMILY_KEYS and value):
        return True
    # Products and files have names too.
    has_contact = any(
        page.source.label_kind(other) in ("email", "phone", "id") for other in part.fields[:MAX_FIELDS]
    )
    return looks_like_name(value) and (key not in ("name", "") or has_contact)


def _is_other_id(page: Page, field: Field) -> bool:
    span = (field.start, field.end)
    kind = page.source.label_kind(field)
    if kind not in ("id", "name") and letters(field.key) not in ("id", ""):
        return False
    return any(
        detail.kind != "email" or kind == "name"
        for detail in page.details(span)
        if _identifies_another(page, detail)
    )


def is_about_another(page: Page, path: str) -> bool:
    """Whether a path, read as `page`, is named after another person."""
    spaced = re.sub(r"[-_./]+", " ", path).title()
    has_name = any(word in words.PLAIN_GIVEN_NAMES for word in words.words(spaced)) and not page.hits
    return has_name or any(_identifies_another(page, detail) for detail in page.details((0, len(path))))


def crowd(page: Page, holder: Part, limit: int) -> tuple[set[str], set[str]]:
    """The other people with a place of their own inside a part, and those with only a line.

    Relatives, doctors and agents belong to the subject's story, and are left out.
    """
    with_place: set[str] = set()
    with_line: set[str] = set()
    waiting = list(holder.children)
    while waiting and len(with_place | with_line) < limit:
        part = waiting.pop()
        head = page.text[slice(*part.head)]
        if names_third_party(_label_of(head)) and part.kind != PartKind.BLOCK:
            continue
        is_whole_text = part.head == holder.head or (holder.parent is None and _is_outer_record(part))
        other = None if is_whole_text else subject_of(page, part)
        if other is None:
            waiting += part.children
        elif part.kind in _LIGHT and not other.identifier and holder.kind != PartKind.BLOCK:
            with_line.add(letters(other.name))
        else:
            with_place.add(letters(other.name or other.identifier))
    return with_place, with_line


def _label_of(head: str) -> str:
    """The words that say who a line is about, without what it says of them."""
    return re.split(r"(?<![0-9]):|\s[-–—|]\s|[,;]", head[:80])[0]


def _is_outer_record(part: Part) -> bool:
    return (
        part.kind == PartKind.RECORD
        and part.parent is not None
        and bool(set(part.fields) & set(part.parent.fields))
    )
