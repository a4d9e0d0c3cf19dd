"""Finds the name of a person whose request gives only an id or an e-mail address."""

import re
from collections.abc import Iterable, Iterator
from string import digits

from console.text.structure import PartKind

from . import words
from .claims import NAMELESS
from .details import NAME_WORD, looks_like_name
from .dossier import Clue, Verdict
from .judge import Judge
from .others import introduced_name, subject_of
from .page import Page
from .pool import Pool
from .results import MemoryResult
from .stores import StoreReader
from .words import letters

_TWO_NAMES = re.compile(rf"(?<![\w'’-])(?=(({NAME_WORD}) ({NAME_WORD})))")
_NEAR = 300


def name_lead(judge: Judge, pool: Pool, memories: Iterable[MemoryResult]) -> Clue | None:
    """The name that their own places give, if they all agree on it."""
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
    names = [name for name in found if len(words.words(name)) > 1]
    if len({_spelling_aside(name) for name in names}) != 1:
        return None
    key = judge.dossier.person.clue_key("name", names[0])
    return Clue(key, "name", names[0], reason="their own place gives it")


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
