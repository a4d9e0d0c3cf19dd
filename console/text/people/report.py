"""The outcome of a search, as a page or a command shows it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .dossier import Answers, Clue, Dossier, Verdict, unseen_key
from .findings import Finding
from .full_names import Form
from .hits import NAME_FORMS
from .judge import Judge
from .page import Page
from .results import MemoryResult, SessionResult, StoreResult
from .words import letters


class Place(NamedTuple):
    finding: Finding
    store_id: str = ""
    memory_id: str = ""
    session_id: str = ""
    # The newest version that has the finding. Its positions are in that version's content or path.
    version_id: str = ""


@dataclass(repr=False)
class Question:
    """`kind` is store (delete it?), extent (is all this theirs?), match (is it them?) or name (theirs?)."""

    key: str
    kind: str
    label: str
    reason: str
    places: list[Place] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return any(place.finding.is_open for place in self.places)


@dataclass(repr=False)
class Report:
    judge: Judge
    stores: list[StoreResult]
    memories: list[MemoryResult]
    sessions: list[SessionResult]
    # Whether leads were still turning up when the search ended.
    is_cut_short: bool = False

    @property
    def dossier(self) -> Dossier:
        return self.judge.dossier

    @property
    def clues(self) -> list[Clue]:
        return self.dossier.clues

    @property
    def knows_name(self) -> bool:
        return bool(self.judge.profile.names)

    def places(self) -> Iterator[Place]:
        for store in self.stores:
            found = [store.whole] if store.whole else []
            if not store.delete:
                found += store.findings
            yield from (Place(finding, store.store.id) for finding in found)
        for memory in self.memories:
            for version_id, finding in memory.all_findings():
                yield Place(finding, memory.store_id, memory.memory_id, version_id=version_id)
        for session in self.sessions:
            yield from (Place(finding, session_id=session.session.id) for finding in session.findings)

    @cached_property
    def questions(self) -> list[Question]:
        """Stores first, then by the number of places."""
        found: dict[str, Question] = {}
        for place in self.places():
            finding = place.finding
            if finding.question:
                question = Question(finding.question, _kind(finding), finding.label, finding.reason)
                found.setdefault(question.key, question).places.append(place)
        return sorted(found.values(), key=lambda each: (each.kind != "store", -len(each.places), each.label))

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.is_open]

    @property
    def has_work(self) -> bool:
        return (
            any(store.delete or store.changed for store in self.stores)
            or any(memory.redact for memory in self.memories)
            or any(session.changed for session in self.sessions)
        )

    @property
    def kept_in_part(self) -> int:
        """In how many memories, stores and sessions an answer kept text that is or may be theirs."""
        return len(set(self.dossier.declined.values()))

    @property
    def is_complete(self) -> bool:
        return not self.has_work and not self.open_questions and not self.is_cut_short

    def pages(self) -> Iterator[list[Page]]:
        """The texts of each memory, store and session."""
        judge = self.judge
        for memory in self.memories:
            yield [
                read(version) for version in memory.versions for read in (judge.content_page, judge.path_page)
            ]
        for result in self.stores:
            yield [judge.page(text, label=label) for label, text in result.store.texts]
        for each in self.sessions:
            yield [judge.page(text, label=label) for label, text in each.session.texts]

    @cached_property
    def hits(self) -> Counter[str]:
        """By a clue's key, in how many memories, stores and sessions it stands."""
        return self._count_hits()

    def forget_pages(self) -> None:
        """Counts the hits first, or every page would be read and kept again for that."""
        self.hits = self._count_hits()
        self.judge.forget_pages()

    def _count_hits(self) -> Counter[str]:
        nicknames = {letters(clue.value): clue.key for clue in self.clues if clue.kind == "nickname"}
        counts: Counter[str] = Counter()
        for pages in self.pages():
            keys = set()
            for page in pages:
                for hit in [*page.hits, *page.guesses]:
                    keys.add(hit.clue)
                    if hit.kind in NAME_FORMS:
                        written = letters(page.text[hit.start : hit.end])
                        keys.update(
                            key
                            for nickname, key in nicknames.items()
                            if hit.kind == Form.NICKNAME and written == nickname
                        )
            counts.update(keys - {""})
        return counts

    @cached_property
    def forms(self) -> Counter[str]:
        """The other ways in which the full name is written, with the number of places."""
        given = {clue.value for clue in self.clues}
        counts: Counter[str] = Counter()
        for pages in self.pages():
            written = {
                page.text[hit.start : hit.end]
                for page in pages
                for hit in page.hits
                if hit.kind in (Form.FULL, Form.INITIAL) and hit.claim.verdict != Verdict.OTHER
            }
            counts.update(form for form in written - given if " " in form)
        return counts


def _kind(finding: Finding) -> str:
    if finding.kind in ("store", "name"):
        return finding.kind
    return "extent" if finding.claim.is_extent else "match"


def place_by_place(report: Report, answers: Answers) -> dict[str, bool]:
    """The same answers, but a yes with an exception holds only for the places as they read now.

    A place's key changes with its words, and the one that got a no must not fall to the yes then.
    """
    pinned = dict(answers)
    for question in report.questions:
        decisions = {place.finding.key: place.finding.decision for place in question.places}
        if answers.get(question.key) and False in decisions.values():
            pinned |= {key: decision for key, decision in decisions.items() if decision is not None}
            pinned[unseen_key(question.key)] = False
    return pinned


def flag_answers(report: Report, *, delete_stores: bool, possible: bool | None) -> dict[str, bool]:
    """What a command's flags answer. No flag deletes a place that may not be theirs alone."""
    answers = {}
    for question in report.open_questions:
        is_sure = question.places[0].finding.verdict == Verdict.SURE
        if question.kind == "store" and is_sure:
            if delete_stores:
                answers[question.key] = True
        elif question.kind == "match" and possible is not None:
            answers[question.key] = possible
        elif possible is False:
            answers[question.key] = False
    return answers
