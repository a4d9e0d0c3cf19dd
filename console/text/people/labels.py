"""Tells whether a place gives a detail as its subject's own, as a third party's, or without saying."""

import re
from enum import Enum, auto

from console.text.structure import Part, PartKind

from . import words
from .details import Detail
from .source import Source
from .words import label_kind

_OWN_WORDING = re.compile(
    r"(?:\b(?:(?:user|customer|client)['’]s|backup|other|"
    r"his|her|their|my|sein\w*|ihr\w*|new|second|private|personal|home|neue\w*"
    r"|zweite\w*|private\w*|die(?= \w*(?:wohn|privat|liefer)))"
    r" (?:[\w-]+ ){0,2}[\w-]*"
    r"(?:number|phone|mobile|cell|landline|mail|address|nummer|handy|adresse|anschrift)"
    r"(?: address| number)?(?: is| was| ist| lautet| now| jetzt| to| changed| as| auf)*"
    r"|\b(?:reach(?:ed|able)?|contact(?:ed)?|call|ring|text|e-?mail) (?:him|her|them|me)"
    r"(?: back)?(?: at| on| via)"
    r"|\b(?:reached|reachable|contacted) (?:at|on|via)|\balso uses|\b(?:writes|wrote|calls|called) from"
    r"|\b(?:lives|living|lived|resides) (?:now )?(?:at|in)|\b(?:moved|moving|relocated)(?: house)? to"
    r"|\b(?:wohnt|wohnhaft|lebt)(?: jetzt| nun)?(?: in| im| am| an)?(?: der| dem)?"
    r"|\b(?:umgezogen|gezogen)(?: nach| in| an)?(?: die| den)?|\berreichbar(?: \w+)? (?:unter|über)"
    r"|\berreichen unter"
    r"|\b(?:ships?|deliver(?:s|y|ies)?) to|\bliefer(?:ung|n) an|\bschreibt (?:auch )?von)"
    r"[\s:,*_`<(]*\Z",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[*_`>]* ?(?:\(([^()\n]{1,40})\))")
_OTHERS = words.THIRD_PARTIES | (words.ROLES - {"contact", "contacts", "kontakt", "by", "via", "ask"})


class Standing(Enum):
    OWN = auto()
    UNLABELLED = auto()
    THIRD_PARTY = auto()


def names_third_party(text: str) -> bool:
    return not _OTHERS.isdisjoint(words.words(text))


def standing(source: Source, detail: Detail, holder: Part) -> Standing:
    """`holder` is the place whose subject the detail might belong to."""
    text = source.text
    lead_in = source.lead_in(detail.start)
    field = source.field_at(detail.start)
    remark = _REMARK.match(text, detail.end)
    labels = [remark[1] if remark else ""]
    if field:
        labels.append(field.key)
        lead_in = lead_in[max(len(lead_in) - (detail.start - field.start), 0) :]
    elif source.outline.at(detail.start).kind == PartKind.VALUE:
        lead_in = source.text[source.outline.at(detail.start).start : detail.start][-100:]
    nested = _labels_between(source, detail, holder)
    if any(map(names_third_party, [lead_in, *labels, *nested])):
        return Standing.THIRD_PARTY
    if _OWN_WORDING.search(lead_in) or _ends_with_label(lead_in, detail.kind):
        return Standing.OWN
    # A second value may follow the first under one label.
    is_listed = not re.search(
        r"[^\W\d_]{4}", re.sub(r"\S+@\S+|\(\w+\)|(?i:\b(?:privat|personal|mobil)e?\b)", "", lead_in)
    )
    keys = [field.key] if field else []
    if field and (not field.key or label_kind(" ".join([field.key, detail.kind])) == detail.kind):
        keys += nested[:1]
    if not field:
        keys = nested[:1]
    is_contact = detail.kind in ("email", "phone", "address") and any(map(_is_contact_label, keys))
    if is_listed and (is_contact or any(label_kind(key) == detail.kind for key in keys)):
        return Standing.OWN
    return Standing.UNLABELLED


def is_introduced_as_own(source: Source, detail: Detail) -> bool:
    return source.remember(("introduced", detail.start), lambda: _introduces(source.lead_in(detail.start)))


def _introduces(lead_in: str) -> bool:
    return _OWN_WORDING.search(lead_in) is not None and not names_third_party(lead_in)


def _is_contact_label(label: str) -> bool:
    return words.letters(label) in ("contact", "contactdetails", "reach", "kontakt", "kontaktdaten")


def _ends_with_label(lead_in: str, kind: str) -> bool:
    """As in `…, phone 0113 496 0000`, but not `please phone 0113 496 0000`."""
    return label_kind(re.split(r"[,(·•.]\s|\(|\s[-–]\s", lead_in.rstrip(". :–—-"))[-1]) == kind


def _labels_between(source: Source, detail: Detail, holder: Part) -> list[str]:
    """The keys and headings that a detail stands under inside the holder, from the nearest."""
    found = []
    for part in source.places(detail.start):
        if part.is_same(holder):
            break
        is_title = part.head == holder.head
        is_label = part.kind != PartKind.BLOCK or source.text[slice(*part.head)].rstrip("*").endswith(":")
        if part.head[0] < part.head[1] <= detail.start and is_label and not is_title:
            is_own_key = part.kind == PartKind.VALUE
            if not is_own_key:
                found.append(source.text[slice(*part.head)])
    return found
