"""Finds the name of a person whose request gives only an id or an e-mail address."""

import re
from collections.abc import Iterable, Iterator
from string import digits

from console.text.matching.escapes import layers
from console.text.structure import PartKind, Span
from console.text.structure.parts import merged

from . import words
from .bystanders import is_held_back
from .claims import NAMELESS
from .details import NAME_WORD, is_role_mailbox, looks_like_name, may_be_name
from .dossier import Clue, Verdict
from .judge import Judge
from .labels import names_third_party
from .others import MAX_FIELDS, introduced_name, subject_of
from .page import Page
from .places import Session, Store
from .pool import Pool
from .results import MemoryResult
from .stores import StoreReader
from .strangers import possible_names
from .words import letters

_TWO_NAMES = re.compile(rf"(?<![\w'’-])(?=(({NAME_WORD}) ({NAME_WORD})))")
_MAILBOX = re.compile(r"([^\W\d_]+)(?:[._-]([^\W\d_]{2,}(?:-[^\W\d_]+)?))?[0-9]*[@+]")
_NEAR = 300
_SHORTEST_FAMILY_NAME = 4
_TOP = 600
_SHORT_LINE = 60
MOST_GUESSES = 5

_GIVEN = "a place with their identifier gives this name"
_BESIDE = "this name stands beside their identifier"
_IN_THEIR_PLACE = "this name stands in a place of theirs"
_SPELT = "their e-mail address spells this name"


def name_lead(judge: Judge, pool: Pool, memories: Iterable[MemoryResult]) -> Clue | None:
    """The name that their own places give, if they all agree on it."""
    names = _given_names(judge, pool, memories)
    if len({_spelling_aside(name) for name in names}) != 1:
        return None
    key = judge.dossier.person.clue_key("name", names[0])
    return Clue(key, "name", names[0], reason="their own place gives it")


def _given_names(judge: Judge, pool: Pool, memories: Iterable[MemoryResult]) -> list[str]:
    found = []
    for store_id, claim in judge.dossier.stores.items():
        if claim.verdict != Verdict.OTHER and store_id in pool.stores:
            reader = StoreReader(judge, pool.stores[store_id], pool.known(store_id))
            if any(_identifies(page) for page in [reader.name, *reader.subjects.values()]):
                found.append(reader.other_name())
                found += [introduced_name(judge.content_page(version)) for version in reader.known]
    for memory in memories:
        found += _answered(memory)
    for versions in pool.memories.values():
        for version in versions.values():
            found += _beside_identifiers(judge.content_page(version))
            found += _spelt_by_address(judge.content_page(version))
    found = [re.split(r" [(<–-]", name)[0] for name in found]
    return [name for name in found if len(words.words(name)) > 1]


def _answered(memory: MemoryResult) -> list[str]:
    """The name over each place that the officer has said is theirs."""
    return [each.label for _, each in memory.all_findings() if each.erase and each.reason == NAMELESS]


def _spelt_by_address(page: Page) -> Iterator[str]:
    """A name near their e-mail address that the address spells out, as `ida.holm@` does."""
    for hit in page.hits:
        if hit.kind != "email" or not hit.is_anchored:
            continue
        mailbox = _without_umlauts(letters(page.text[hit.start : hit.end].partition("@")[0])).rstrip(digits)
        for found in _TWO_NAMES.finditer(page.text, max(hit.start - _NEAR, 0), hit.end + _NEAR):
            given, family = (_without_umlauts(letters(word)) for word in found.groups()[1:])
            if looks_like_name(found[1]) and mailbox in (given + family, family + given):
                yield found[1]


def _identifies(page: Page) -> bool:
    return any(hit.is_anchored and hit.kind in ("id", "email") for hit in page.hits)


def _beside_identifiers(page: Page) -> Iterator[str]:
    """The subject of each part that has their id or address in its heading, or as a labelled value."""
    for hit in page.hits:
        if not hit.is_anchored or hit.kind not in ("id", "email"):
            continue
        field = page.source.field_at(hit.start)
        is_labelled = field is not None and page.source.label_kind(field) in ("id", "email", "name")
        for part in page.source.places(hit.start):
            other = subject_of(page, part)
            if not other or not other.name:
                continue
            _, is_led, after = page.text[part.head[0] : hit.start].partition(other.name)
            follows = is_led and not words.words(after) and part.kind != PartKind.BLOCK
            if not other.identifier and (follows or (is_labelled and field in part.fields)):
                yield other.name
            break


def _spelling_aside(name: str) -> frozenset[str]:
    return frozenset(map(_without_umlauts, words.words(name))) - words.TITLES


def _without_umlauts(word: str) -> str:
    return re.sub("([aou])e", r"\1", word)


def name_guesses(judge: Judge, pool: Pool, memories: Iterable[MemoryResult]) -> list[Clue]:
    """The names that may be theirs, where no name is sure. The likeliest come first."""
    memories = list(memories)
    found = [(name, _GIVEN) for name in _given_names(judge, pool, memories)]
    pages = [judge.content_page(version) for memory in memories for version in memory.versions]
    found += [(name, _GIVEN) for page in pages for name in _labelled_names(page)]
    found += [(name, _BESIDE) for page in pages for name in _near_identifiers(page)]
    found += [(name, _SPELT) for page in pages for name in _completed(page)]
    stores_and_sessions: list[Store | Session] = [*pool.stores.values(), *pool.sessions.values()]
    for place in stores_and_sessions:
        pages = [judge.page(text, label=label) for label, text in place.texts]
        if any(hit.is_anchored and not page.has_a_role(hit) for page in pages for hit in page.hits):
            found += [(name, _BESIDE) for page in pages for name in _names_in(page, (0, len(page.text)))]
    for memory in memories:
        claim = judge.store_setting(memory.store_id, "").claim
        # Until it is known, their own name reads like another customer's.
        is_theirs = is_held_back(memory.whole) or (claim and claim.verdict == Verdict.SURE)
        for version in memory.versions:
            if version.id in memory.theirs or is_theirs:
                page = judge.content_page(version)
                found += [(name, _IN_THEIR_PLACE) for name in _names_in(page, (0, min(len(page.text), _TOP)))]
    found += [(name, _SPELT) for clue in judge.dossier.clues for name in _mailbox_names(clue)]
    guesses: dict[frozenset[str], Clue] = {}
    for name, reason in found:
        key = judge.dossier.person.clue_key("name", name)
        guesses.setdefault(_spelling_aside(name), Clue(key, "name", name, False, Verdict.POSSIBLE, reason))
    return list(guesses.values())[:MOST_GUESSES]


def _near_identifiers(page: Page) -> Iterator[str]:
    for hit in page.hits:
        unit = page.source.unit(hit.start)
        if hit.is_anchored and not page.has_a_role(hit):
            # In a signature or a list of labels, the name stands on the line above.
            above = page.source.line(max(unit[0] - 1, 0))[0]
            is_short = unit[0] - above < _SHORT_LINE and page.source.outline.at(above).kind == PartKind.LINE
            yield from _names_in(page, (above if is_short else unit[0], unit[1]))


def _names_in(page: Page, span: Span) -> Iterator[str]:
    """Full names, but for those that come with a role or with a different id or e-mail address."""
    known = [name[:2] for name in page.other_names(span)]
    for start, end in merged([*known, *possible_names(page, span)]):
        name = page.text[start:end].removesuffix("'s").removesuffix("’s")
        field = page.source.field_at(start)
        before = " ".join([*page.source.lead_in(start).split()[-3:], field.key if field else ""])
        has_a_role = names_third_party(before) or "by" in words.words(before)
        is_anothers = any(
            detail.start <= end + 2 and page.is_foreign(detail) for detail in page.details((end, span[1]))
        )
        if len(_spelling_aside(name)) > 1 and not has_a_role and not is_anothers:
            yield name


def _mailbox_names(clue: Clue) -> Iterator[str]:
    """`Ida Holm` for `ida.holm@` and `idaholm@`, and `I. Holm` for `i.holm@` and `iholm@`."""
    found = _MAILBOX.match(clue.value.lower())
    if clue.kind != "email" or clue.verdict != Verdict.SURE or not clue.ticked or not found:
        return
    given, family = found.groups()
    if family is None:
        if is_role_mailbox(clue.value) or given in words.GIVEN_NAMES:
            return
        length = max(
            (len(name) for name in words.GIVEN_NAMES if len(name) > 2 and given.startswith(name)), default=1
        )
        family = given[length:]
        given = given[:length]
        if len(family) < _SHORTEST_FAMILY_NAME:
            return
    name = f"{given}. {family}" if len(given) == 1 else f"{given} {family}"
    if may_be_name(name.title()):
        yield name.title()


def _completed(page: Page) -> Iterator[str]:
    """The full names that fit a guess of which only the initial is known."""
    for hit in page.guesses:
        if hit.claim.label[1] == ".":
            line = page.source.line(hit.start)
            for start, end in [*possible_names(page, line), *(name[:2] for name in page.other_names(line))]:
                name = page.text[start:end]
                if end == hit.end and name[0] == hit.claim.label[0] and name.find(" ") > 2:
                    yield name


def _labelled_names(page: Page) -> Iterator[str]:
    """The name field of a record with their identifier, read without its escapes."""
    for hit in page.hits:
        record = next((part for part in page.source.places(hit.start) if len(part.fields) > 1), None)
        if hit.is_anchored and record and record.kind == PartKind.RECORD and not page.has_a_role(hit):
            for field in record.fields[:MAX_FIELDS]:
                name = layers(page.text[field.start : field.end])[-1].text
                if page.source.label_kind(field) == "name" and may_be_name(name):
                    yield name
