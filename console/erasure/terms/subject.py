"""A case about literal text."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache

from console.api import limits, records
from console.erasure.subject import CleanHead, Place, Scan, Subject
from console.erasure.terms import cleaning, hand_edits, matches, sessions
from console.mirror import occurrences
from console.models import Attachment, Erasure, Match, Memory, Session, Store, Version
from console.plans.draft import Invalid
from console.stores import services as stores
from console.text.fingerprints import texts_of
from console.text.matching import Matcher, TermError, TermList, erase, read_terms


@lru_cache(maxsize=2)
def _read(lines: tuple[str, ...]) -> TermList:
    # The watch may have found none of the terms again.
    return read_terms(lines) if lines else TermList([], [], Matcher([]))


class Terms(Subject):
    @classmethod
    def scan(cls, cases: Sequence[Erasure], listed: Sequence[records.Session] | None) -> list[Scan]:
        return [TermsScan(case, listed) for case in cases]

    def read(self) -> TermList:
        return _read(tuple(self.case.terms))

    def take(self, typed: str) -> None:
        self.case.terms = typed.splitlines() or [""]
        try:
            self.read()
        except TermError as error:
            raise Invalid(str(error)) from None

    def terms(self) -> list[str]:
        return [term.text for term in self.read().terms]

    def matcher(self) -> Matcher:
        return self.read().matcher

    def loses_edit(self, match: Match, head: Version) -> bool:
        return hand_edits.is_unsaved(match) and hand_edits.merged(match, head.content or "") is None

    def clean_head(self, match: Match, head: Version) -> CleanHead:
        matcher = self.matcher()
        if not matcher.matches(head.content or "", head.path or "") and not hand_edits.is_unsaved(match):
            return CleanHead()
        content = cleaning.content(matcher, match, head)
        path = erase(matcher, head.path or "", limits.PATH_BYTES)
        return CleanHead(
            content=content if content != head.content else None,
            path=path if path != head.path else None,
        )

    def versions_to_redact(self, match: Match, memory: Memory) -> set[str]:
        return set(occurrences.in_memory(self.matcher(), memory.id))

    def store_changes(self, store: Store) -> stores.Fields:
        return cleaning.store_changes(self.matcher(), store)

    def clean_session(self, session: records.Session) -> tuple[str, dict[str, str]]:
        title = cleaning.field(self.matcher(), session.title, limits.SESSION_TITLE_CHARS)
        return title, cleaning.metadata(self.matcher(), session.metadata)


class TermsScan(Scan):
    def __init__(self, case: Erasure, listed: Sequence[records.Session] | None) -> None:
        super().__init__(case)
        self._matcher = Terms(case).matcher()
        self._found = occurrences.find(self._matcher, case.scope)
        self._sessions = sessions.holding(self._matcher, case, listed)

    def places(self) -> list[Place]:
        found = [Place(store.id) for store in self._found.stores]
        for memory_id, rows in self._found.versions.items():
            found.append(Place(rows[0].store_id, memory_id, version_ids=[row.id for row in rows]))
        return found + [Place(session_id=session.id) for session in self._sessions]

    def hits(self) -> dict[str, int]:
        hits = {}
        for position, term in enumerate(self._matcher.parts):
            in_sessions = sum(term.matches(*texts_of(session)) for session in self._sessions)
            hits[str(position)] = self._found.per_term[position] + in_sessions
        return hits

    def may_be_mistyped(self, hits: list[int]) -> dict[int, list[str]]:
        terms = Terms(self.case).terms()
        return {position: [terms[position]] for position, count in enumerate(hits) if not count}

    def prepare_preview(self, places: Sequence[Place]) -> None:
        self.case.facts["near_misses"] = self._found.near_misses
        self.case.facts["near_miss_count"] = self._found.near_miss_count
        self.case.facts["edits_lost"] = hand_edits.lost_before(self.case)
        self.case.sessions = [asdict(session) for session in self._sessions]
        matches.record(self.case, self._matcher, places, self._found)

    def sessions_to_forget(self) -> set[str]:
        texts = [*Session.objects.values_list("id", "title")]
        texts += Attachment.objects.values_list("session_id", "mount_path")
        return {session_id for session_id, text in texts if self._matcher.matches(text)}
