"""Judges everything that has been found so far for one request."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import words
from .claims import STRANGER
from .details import NAME_WORD
from .dossier import Answers, Claim, Clue, Dossier, Verdict
from .full_names import Form
from .judge import Judge
from .judged import Memories
from .namesakes import suggest_a_namesake
from .page import Page
from .pages import PageCache
from .places import Store
from .pool import Pool
from .profile import Tools
from .report import Report
from .stores import StoreReader
from .words import letters

_WORD_BEFORE = re.compile(rf"({NAME_WORD}) \Z")
_WORD_AFTER = re.compile(rf", ({NAME_WORD})")


class Survey:
    """`suggests_namesake` is what the evidence says, whatever was assumed."""

    def __init__(
        self,
        pool: Pool,
        earlier: Dossier,
        clues: list[Clue],
        answers: Answers,
        tools: Tools,
        pages: PageCache,
        *,
        namesake: bool,
    ) -> None:
        self.pool = pool
        self.earlier = earlier
        self.suggests_namesake = earlier.has_namesake
        self.dossier = Dossier.from_data(earlier.to_data())
        self.dossier.clues = clues
        self.dossier.has_namesake = namesake
        self.judge = Judge(self.dossier, answers, tools, pages)
        # By a memory and how many of its versions have been loaded.
        self._likely: dict[tuple[str, int], list[Page]] = {}
        if not self.dossier.shares_initial and self._finds_shared_initial():
            # The pages that have been read go by the dossier as it was.
            self.dossier = replace(self.dossier, shares_initial=True)
            self.judge = Judge(self.dossier, answers, tools, pages)
            self._likely.clear()
        pool.load_histories([memory_id for memory_id in pool.memories if self._is_telling(memory_id)])
        self._claim_stores()
        self._claim_memories()
        self._likely.clear()
        self.memories = Memories(self.judge, pool)
        self.suggests_namesake = self.suggests_namesake or suggest_a_namesake(self.judge, self.memories)

    def _pages(self, memory_id: str) -> list[Page]:
        versions = self.pool.memories[memory_id]
        key = (memory_id, len(versions))
        if key not in self._likely:
            self._likely[key] = self.judge.likely_pages(versions.values())
        return self._likely[key]

    def _has_hits(self, memory_id: str) -> bool:
        return any(page.hits or page.guesses for page in self._pages(memory_id))

    def _finds_shared_initial(self) -> bool:
        initials = {name.given[:1] for _, name in self.judge.profile.names}
        return any(
            given[:1] in initials
            for page in self._all_pages()
            for given in [*(each.word for kin in page.kin for each in kin), *_possible_given_names(page)]
        )

    def _all_pages(self) -> Iterator[Page]:
        for store in self.pool.stores.values():
            yield from self.judge.likely_values([("store name", store.name), *store.metadata.items()])
        for memory_id in self.pool.memories:
            yield from self._pages(memory_id)

    def _is_telling(self, memory_id: str) -> bool:
        """Whether its other versions are worth loading."""
        return any(
            hit.is_sure or hit.kind in (Form.FULL, Form.INITIAL) or page.source.label == "path"
            for page in self._pages(memory_id)
            for hit in page.hits
        )

    def _claim_stores(self) -> None:
        dossier = self.dossier
        attached = {store_id for session in self.pool.sessions.values() for store_id in session.store_ids}
        readers = [
            StoreReader(self.judge, store, self.pool.known(store.id))
            for store in self.pool.stores.values()
            if store.id in attached or self._has_a_match(store)
        ]
        by_name = 0
        for reader in readers:
            by_name += self._claim_store(reader)
        theirs = [key for key, claim in dossier.stores.items() if claim.verdict != Verdict.OTHER]
        if by_name and len(theirs) > 1:
            self.suggests_namesake = True
        own_names = [self.pool.stores[key].name for key in theirs if key in self.pool.stores]
        for reader in readers:
            if reader.store.id not in dossier.stores and reader.is_anothers(own_names):
                self._note_foreign(reader)

    def _has_a_match(self, store: Store) -> bool:
        """Most stores that a common family name brings in hold only other people with that name."""
        if store.id in self.earlier.stores or any(map(self._has_hits, self.pool.by_store.get(store.id, ()))):
            return True
        return any(page.hits for page in self.judge.likely_values(store.texts))

    def _claim_store(self, reader: StoreReader) -> bool:
        """Returns whether only its name makes the store theirs."""
        store = reader.store
        found = reader.ownership(lambda: self.pool.contents(store.id), lambda: self.pool.companions(store.id))
        known = self.earlier.stores.get(store.id)
        if found.shared_because:
            self.dossier.stores.pop(store.id, None)
            self.dossier.shared_stores[store.id] = found.shared_because
        elif found.claim and not (
            known and known.verdict == Verdict.SURE and found.claim.verdict == Verdict.OTHER
        ):
            question = self.judge.profile.key("store", store.id)
            self.dossier.stores[store.id] = Claim(
                found.claim.verdict, found.claim.reason, question, store.name
            )
        if store.id in self.dossier.stores:
            if self.dossier.stores[store.id].reason.endswith(STRANGER):
                self.suggests_namesake = True
            if self.dossier.stores[store.id].verdict != Verdict.OTHER:
                self.pool.contents(store.id)
            elif self._has_full_name(reader):
                self.suggests_namesake = True
        return found.is_by_name

    def _has_full_name(self, reader: StoreReader) -> bool:
        pages = [reader.name, *reader.values.values(), *map(self.judge.content_page, reader.known)]
        return any(page.is_same_name(hit) for page in pages for hit in page.hits)

    def _note_foreign(self, reader: StoreReader) -> None:
        store = reader.store
        name = reader.other_name()
        if not name and any(self.judge.content_page(version).hits for version in reader.known):
            name = StoreReader(self.judge, store, self.pool.contents(store.id)).other_name()
        self.dossier.foreign_stores[store.id] = bool(name)
        for _, own in self.judge.profile.names:
            if any(family in letters(name) for family in own.families.letters):
                self.dossier.kin_stores[store.id] = "".join(map(words.gender_of, words.words(name)))[:1]

    def _claim_memories(self) -> None:
        mentioned = set(self.dossier.mentioned)
        for memory_id in list(self.pool.memories):
            pages = self._pages(memory_id)
            if not any(page.hits for page in pages):
                continue
            claim = self.judge.claim_memory(self.pool.versions(memory_id))
            if claim:
                self.dossier.memories[memory_id] = claim
            if any(page.has_sure_match for page in pages):
                mentioned.add(memory_id)
        self.dossier.mentioned = sorted(mentioned)
        self.pool.load_histories(self.dossier.memories)

    def report(self) -> Report:
        stores = [self.judge.store(store) for _, store in sorted(self.pool.stores.items())]
        sessions = [self.judge.session(session) for _, session in sorted(self.pool.sessions.items())]
        dossier = self.dossier
        own_stores = {key for key, claim in dossier.stores.items() if claim.verdict == Verdict.SURE}
        memories = [
            each
            for each in self.memories.in_full()
            if each.whole or each.findings or each.path_findings or each.store_id in own_stores
        ]
        for memory in memories:
            for _, finding in memory.all_findings():
                if finding.claim.is_extent and finding is not memory.whole:
                    dossier.open_parts.setdefault(memory.memory_id, {})[finding.key] = finding.claim
        # Most of the other customers' stores were only looked at, and need not be remembered.
        used = {memory.store_id for memory in memories}
        used |= {store_id for each in sessions if each.findings for store_id in each.session.store_ids}
        dossier.foreign_stores = {
            key: is_named
            for key, is_named in dossier.foreign_stores.items()
            if key in used or key in self.earlier.foreign_stores
        }
        report = Report(
            self.judge,
            [store for store in stores if store.whole or store.findings],
            memories,
            [session for session in sessions if session.findings],
        )
        _note_declined(report)
        _note_cleaned_details(report)
        # A guess at the name that stands nowhere is of no interest.
        idle = {clue.key for clue, _ in self.judge.profile.guesses if not report.hits[clue.key]}
        dossier.clues = [clue for clue in dossier.clues if clue.key not in idle]
        return report


def _note_declined(report: Report) -> None:
    """The dossier keeps count, as such a place cannot be found once the mentions in it are replaced."""
    declined = report.dossier.declined
    for place in report.places():
        if place.finding.is_declined:
            declined[place.finding.key] = place.memory_id or place.session_id or place.store_id
        else:
            declined.pop(place.finding.key, None)


def _note_cleaned_details(report: Report) -> None:
    """Once the mentions in them are replaced, no search would bring them up."""
    stores = [each.store.id for each in report.stores if each.changed and not each.delete]
    sessions = [each.session.id for each in report.sessions if each.changed]
    report.dossier.cleaned_details = sorted({*report.dossier.cleaned_details, *stores, *sessions})


def _possible_given_names(page: Page) -> Iterator[str]:
    """The capitalised words beside their family name alone, which may be given names that no list has."""
    for hit in page.hits:
        if hit.kind == Form.FAMILY:
            before = _WORD_BEFORE.search(page.text, max(hit.start - 40, 0), hit.start)
            after = _WORD_AFTER.match(page.text, hit.end)
            for found in filter(None, (before, after)):
                if found[1][0].isupper() and letters(found[1]) not in words.COMMON:
                    yield letters(found[1])
