"""Collects further identifiers from the person's own places, and drops those that others have too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from console.text.matching import json_letters
from console.text.structure import Part, PartKind

from . import words
from .bystanders import another_customer, is_held_back
from .claims import anothers_place, in_anothers_part, own_details
from .clues import ONLY_DIGITS, OTHER_ADDRESS
from .details import NAME_WORD, Detail, is_role_mailbox
from .dossier import Clue, Verdict
from .findings import Finding
from .full_names import Form
from .hits import NAME_FORMS, UNIQUE, Hit
from .judge import Judge
from .labels import Standing, is_introduced_as_own, names_third_party, standing
from .others import is_about_another, subject_of
from .page import Page
from .places import Store, Version
from .results import MemoryResult
from .strangers import possible_names
from .subjects import subject_hits
from .words import is_profile, letters

# A household shares an address or a phone. More people than this share a switchboard.
_HOUSEHOLD = 4
_NICKNAME = re.compile(
    r"(?i:goes by|known as|a\.?k\.?a\.?|nickname(?: is)?"
    r"|(?:prefers|likes|wants|asked) to be (?:called|addressed as)"
    r"|call (?:him|her|them|me)|preferred[ _]name|signs? (?:off )?as"
    r"|signs? \w+ (?:messages|e-?mails)(?: as)?|calls (?:him|her|them)|spitzname|rufname|genannt|nennt sich)"
    rf"""[\s:*"“„'=]{{1,6}}({NAME_WORD})(?! [A-Z])"""
    rf"""|(?:möchte|will|wird) (?:\w+ )?["„]?({NAME_WORD})["“]? genannt"""
    # A table of labels and values. In its header, the second cell is no value.
    r"|(?m:^)\|[ *]*(?i:goes by|known as|nickname|preferred name|spitzname|rufname)[ *:]*\| *"
    rf"({NAME_WORD}) *\|(?= *\r?(?:\n(?![ |:]*-)|\Z))"
)
_ID_FOLDER = re.compile(r"/([A-Za-z_-]*[0-9][\w-]{4,})(?<![0-9]{4}-[0-9]{2})(?<!-[0-9]{2}-[0-9]{2})/[^/]+\Z")
_QUOTED = re.compile(rf"""["“„(]({NAME_WORD})["”“)]""")
_SUBJECT = {"email": "an e-mail address", "phone": "a phone number", "address": "an address"}


def collect(judge: Judge, stores: Iterable[Store], memories: Iterable[MemoryResult]) -> list[Clue]:
    """The leads, before anyone has looked where else they stand."""
    found: list[Clue] = []
    own_stores = set()
    for store in stores:
        claim = judge.store_setting(store.id, "").claim
        if claim and claim.verdict == Verdict.SURE:
            own_stores.add(store.id)
            for label, text in [("store name", store.name), *store.metadata.items()]:
                page = judge.page(text, label=label)
                found += _in_place(page, page.source.outline.root)
    for memory in memories:
        for version in memory.versions:
            page = judge.content_page(version)
            is_theirs = version.id in memory.theirs or (version.is_head and is_held_back(memory.whole))
            if is_theirs and version.store_id not in own_stores:
                found += _in_folders(judge.path_page(version))
            if is_theirs or version.store_id in own_stores:
                found += _in_place(page, page.source.outline.root)
            else:
                for finding in memory.findings.get(version.id, []):
                    found += _in_finding(page, finding)
    best: dict[str, Clue] = {}
    for clue in sorted(found, key=lambda clue: (clue.verdict != Verdict.SURE, -len(clue.value), clue.value)):
        best.setdefault(clue.key, clue)
    return list(best.values())


def _in_folders(path: Page) -> Iterator[Clue]:
    """The id that a folder with their profile is named by."""
    folder = _ID_FOLDER.search(path.text)
    if folder and is_profile(path.text):
        yield from _lead(path, Detail(*folder.span(1), "id"), is_labelled=True)


def _in_finding(page: Page, finding: Finding) -> Iterator[Clue]:
    if not (finding.erase or is_held_back(finding)):
        return
    if finding.part:
        yield from _in_place(page, finding.part)
    elif finding.cells:
        for detail in (detail for cell in finding.cells for detail in page.details(cell)):
            yield from _lead(page, detail, is_labelled=False)
    elif finding.hits and finding.hits[0].kind in NAME_FORMS:
        attached = page.attached(finding.hits[0])
        for detail in attached:
            yield from _lead(page, detail, is_labelled=True)
        # As in `Ann Lee called. Her new number is …`.
        for detail in page.details(finding.context):
            follows = detail.start > finding.end and detail not in attached
            is_own = follows and is_introduced_as_own(page.source, detail)
            if is_own and not page.has_other_name((finding.context[0], detail.start)):
                yield from _lead(page, detail, is_labelled=False)


def _in_place(page: Page, part: Part) -> Iterator[Clue]:
    other = subject_of(page, part)
    if other and other.name and not subject_hits(page, part).hits:
        return
    names = [
        hit for hit in page.within((part.start, part.end)) if hit.kind in NAME_FORMS and not hit.is_doubtful
    ]
    own = set(own_details(page, part, names))
    for detail in page.details((part.start, part.end)):
        is_third_party = detail.kind != "number" and (
            standing(page.source, detail, part) == Standing.THIRD_PARTY or _follows_another(page, detail)
        )
        if detail in own or not (is_third_party or in_anothers_part(page, detail.start, part)):
            yield from _lead(page, detail, is_labelled=detail in own and not _may_be_anothers(page, detail))
    yield from _nicknames(page, part, names)


def _may_be_anothers(page: Page, detail: Detail) -> bool:
    """As in `Zoltan Fekete rang, and his new number is …`."""
    holder = page.source.outline.at(detail.start)
    if not page.profile.names or holder.kind not in (PartKind.LINE, PartKind.ITEM):
        return False
    return bool(another_customer(page, (page.source.line(detail.start)[0], detail.start)))


def _follows_another(page: Page, detail: Detail) -> bool:
    """As in `Handled by Colin Webb (colin@example.org)`."""
    if detail.kind not in ("email", "phone"):
        return False
    before = (page.source.line(detail.start)[0], detail.start)
    ends = [name.end for name in page.other_names(before)]
    ends += [end for _, end in possible_names(page, before)]
    return any(re.fullmatch(r"[*_]*,? [(<]?(?:on |at )?", page.text[end : detail.start]) for end in ends)


def lead_value(written: str) -> str:
    """On one line, and without JSON's escapes, so that it is found wherever it is written plainly."""
    return " ".join(re.sub(r",?\s*(?:\n|\\n)\s*", ", ", json_letters(written).text).split())


def _lead(page: Page, detail: Detail, *, is_labelled: bool) -> Iterator[Clue]:
    value = lead_value(page.text[detail.start : detail.end])
    if page.is_product(detail) or (not is_labelled and page.is_foreign(detail) and detail.kind == "id"):
        return
    if detail.kind == "email" and is_role_mailbox(value):
        if not is_labelled:
            return
        is_labelled = False
    given = page.profile.given
    if any(
        hit.clue in given and hit.kind not in NAME_FORMS
        for hit in page.within((detail.start - 3, detail.end))
    ):
        return
    verdict = Verdict.POSSIBLE
    reason = "a number in a place of theirs"
    if detail.kind in _SUBJECT:
        reason = f"{_SUBJECT[detail.kind]} in a place of theirs"
    if detail.kind in _SUBJECT and is_labelled:
        verdict = Verdict.SURE
        reason = f"{_SUBJECT[detail.kind]} that their own place gives as theirs"
    key = page.profile.dossier.person.clue_key(detail.kind, value)
    yield Clue(key, detail.kind, value, False, verdict, reason)


def _nicknames(page: Page, part: Part, names: list[Hit]) -> Iterator[Clue]:
    found = []
    for match in _NICKNAME.finditer(page.text, part.start, part.end):
        is_anothers = names_third_party(page.source.lead_in(match.start()))
        if not is_anothers and not in_anothers_part(page, match.start(), part):
            found.append(match[1] or match[2] or match[3])
    for hit in names:
        if hit.kind == Form.FULL:
            found += _QUOTED.findall(page.text, hit.start, hit.end)
    known = {word for _, name in page.profile.names for word in (name.given, name.family)}
    for nickname in found:
        plain = letters(nickname)
        if nickname[0].isupper() and len(plain) > 1 and plain not in words.COMMON | known and known:
            yield Clue(
                page.profile.key("nickname", plain), "nickname", nickname, reason="their own place gives it"
            )


def vetted(judge: Judge, lead: Clue, memories: Iterable[MemoryResult]) -> Clue | None:
    """The lead as far as it can be trusted, by how many other people's places hold it too."""
    if lead.kind == "nickname":
        return lead
    finder = judge.profile.tools.finder(lead.kind, lead.value)
    others = set()
    for memory in memories:
        for version in memory.versions:
            source = judge.profile.tools.source(version.content, version.path, None)
            for sighting in finder.sightings(source):
                if sighting.doubt not in (OTHER_ADDRESS, ONLY_DIGITS):
                    others.add(_other_holder(judge, memory, version, sighting.start, lead))
        if len(others - {""}) > _HOUSEHOLD:
            return None
    if not others - {""}:
        return lead
    if lead.verdict == Verdict.SURE or lead.kind == "address":
        return replace(lead, verdict=Verdict.POSSIBLE, reason="someone else's place holds it too")
    return None


def _other_holder(judge: Judge, memory: MemoryResult, version: Version, position: int, lead: Clue) -> str:
    """Which other person's place holds this position. A place that the lead itself names is none."""
    page = judge.content_page(version)
    setting = judge.store_setting(version.store_id, "")
    if version.id in memory.theirs or (setting.claim and setting.claim.verdict == Verdict.SURE):
        return ""
    for finding in memory.findings.get(version.id, []):
        if finding.part and finding.start <= position < finding.end:
            return finding.key if finding.verdict == Verdict.OTHER else ""
    beside = [hit for hit in page.within(page.source.unit(position)) if abs(hit.start - position) > 3]
    speaks_of_them = any(hit.kind == Form.FULL or (hit.kind in UNIQUE and hit.is_sure) for hit in beside)
    is_namesakes = setting.claim or (memory.whole and memory.whole.verdict == Verdict.OTHER)
    if speaks_of_them and not is_namesakes:
        return ""
    is_foreign = setting.foreign or (setting.foreign is not None and lead.kind != "id")
    if is_foreign or (setting.claim and setting.claim.verdict == Verdict.OTHER):
        return version.store_id
    if memory.whole:
        return memory.memory_id if memory.whole.verdict == Verdict.OTHER else ""
    place = anothers_place(page, position)
    if place:
        return "" if place[1] == letters(lead.value) else place[1]
    if letters(lead.value) in letters(version.path):
        return ""
    if lead.kind in ("address", "phone") and _is_in_anothers_profile(page, position):
        return memory.memory_id
    return memory.memory_id if is_about_another(judge.path_page(version), version.path) else ""


def _is_in_anothers_profile(page: Page, position: int) -> bool:
    """Whether a text gives this detail as its subject's, and in any section a different id or address too."""
    if any(hit.kind == Form.FULL or (hit.kind in ("id", "email") and hit.is_sure) for hit in page.hits):
        return False
    own = own_details(page, page.source.outline.root, [])
    if not any(map(page.is_foreign, own)):
        return False
    # In `"addresses": [{"type": "home", "value": …}]` the nearest key is no label.
    field = page.source.field_at(position)
    if is_profile(page.source.path) or (field and letters(field.key) in ("value", "wert")):
        return True
    return any(detail.start <= position < detail.end for detail in own)
