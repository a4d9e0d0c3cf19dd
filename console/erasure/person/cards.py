"""Sorts a report into what its page shows: questions, what will be erased, and what will be kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from console.erasure.person import memory_choices
from console.erasure.person.passages import Window
from console.erasure.person.subject import PersonScan
from console.erasure.person.work import deletion_key, redactions
from console.mirror import old_paths
from console.models import Memory, Store
from console.text.people import Finding, MemoryResult, Place, Question, SessionResult, StoreResult, Verdict
from console.text.people.results import metadata_field
from console.web import diffs

_PLACES_LISTED = 40
_WHAT = {
    "memory": "A memory about them",
    "section": "A section about them",
    "row": "A row about them",
    "column": "A column about them",
    "passage": "A passage about them",
    "name": "A mention",
    "record": "A record about them",
    "item": "A list item about them",
    "index line": "A link to their memory",
    "mention": "A mention",
}


class Detail(NamedTuple):
    """A name, a description, a title or a pair of metadata, before and after. None removes it."""

    field: str
    old: str
    new: str | None


@dataclass
class Shown:
    """One place. It has its passage as `html`, or else a `url` to load it from."""

    finding: Finding
    store: Store | None = None
    memory: Memory | None = None
    session_id: str = ""
    html: SafeString | None = None
    url: str = ""


@dataclass
class QuestionCard:
    question: Question
    places: list[Shown]
    # None while it is open, or where its places were answered differently.
    answer: bool | None
    is_split: bool
    store_count: int

    @property
    def is_about_a_detail(self) -> bool:
        """Whether it asks about a number or an address, and not about a name."""
        return any(character.isdecimal() or character == "@" for character in self.question.label)

    @property
    def keys(self) -> list[str]:
        return [self.question.key, *(place.finding.key for place in self.places)]


@dataclass
class MemoryCard:
    place: Shown
    what: list[str]
    choice: str
    options: list[tuple[str, str]]
    redactions: int = 0
    is_history: bool = False
    # Its store is archived, so it can only be deleted.
    is_locked: bool = False
    is_deleted_instead: bool = False
    new_path: str | None = None
    diff: dict[str, Any] = field(default_factory=dict)


class Cards:
    def __init__(self, scan: PersonScan) -> None:
        self._case = scan.case
        self._report = scan.report
        self._work = scan.work
        self._results = {result.memory_id: result for result in scan.report.memories}
        self._matches = {match.memory_id: match for match in scan.work.matches}
        self._details = {each.store.id: _store_details(each) for each in scan.report.stores}
        self._details |= {each.session.id: _session_details(each) for each in scan.report.sessions}
        self.shown: list[Shown] = []

    def question(self, question: Question) -> QuestionCard:
        decisions = {place.finding.decision for place in question.places}
        is_split = any(place.finding.key in self._case.answers for place in question.places)
        places = question.places
        if len(places) > _PLACES_LISTED:
            # Those that are still open come first, so that every one of a long list is reached in the end.
            places = sorted(places, key=self._turn)[:_PLACES_LISTED]
        return QuestionCard(
            question,
            [self.place(place) for place in places],
            answer=decisions.pop() if len(decisions) == 1 else None,
            is_split=is_split and len(question.places) > 1,
            store_count=len({place.store_id for place in question.places} - {""}),
        )

    def _turn(self, place: Place) -> tuple[bool, bool]:
        """After the open ones come those with an answer of their own, which one for all has to withdraw."""
        return not place.finding.is_open, place.finding.key not in self._case.answers

    def changed_memories(self) -> list[MemoryResult]:
        """Those that change, and those that the officer chose to keep. Whole memories come first."""
        found = [
            result
            for result in self._report.memories
            if result.store_id not in self._work.doomed_stores
            and (result.redact or memory_choices.shown_in(result) != memory_choices.ERASE)
        ]
        return sorted(found, key=lambda each: (each.store_id in self._work.own_stores, not each.whole))

    def memory(self, result: MemoryResult) -> MemoryCard:
        found = [each for each in result.all_findings() if each[1].erase or each[1].verdict == Verdict.SURE]
        version_id, finding = found[0]
        if finding.kind == "memory":
            with_text = [version for version in result.versions if version.content]
            theirs = [version for version in with_text if version.id in result.theirs]
            version_id = (theirs or with_text or result.versions)[-1].id
        place = Place(finding, result.store_id, result.memory_id, version_id=version_id)
        card = MemoryCard(
            self.place(place),
            what=list(dict.fromkeys(_WHAT[each.kind] for _, each in found if each.erase)),
            choice=memory_choices.shown_in(result),
            options=_options([each for _, each in found if each.verdict == Verdict.SURE]),
            new_path=result.path,
        )
        if match := self._matches.get(result.memory_id):
            card.redactions = redactions(match)
            card.is_history = not match.in_head
            card.is_locked = match.archived and match.in_head and not result.delete
            card.is_deleted_instead = self._case.answers.get(deletion_key(result.memory_id), False)
        if card.options and card.is_history:
            card.options[0] = (memory_choices.ERASE, "Redact it")
        elif card.options and card.is_locked:
            card.options[0] = (memory_choices.ERASE, "It is them")
        if result.head and result.content is not None and not card.is_locked:
            card.diff = diffs.diff(result.head.content, result.content, context=1, folds=False)
        return card

    def kept(self) -> list[Place]:
        """Someone else's stores, and someone else's places outside those and their memories."""
        others = [place for place in self._report.places() if _is_someone_elses(place.finding)]
        stores = {place.store_id for place in others if place.finding.kind == "store"}
        memories = {place.memory_id for place in others if place.finding.kind == "memory"}
        return [
            place
            for place in others
            if place.finding.kind == "store" or place.store_id not in stores
            if place.finding.kind == "memory" or place.memory_id not in memories
        ]

    def place(self, place: Place) -> Shown:
        finding = place.finding
        shown = Shown(finding, self._work.store_rows.get(place.store_id), session_id=place.session_id)
        if place.memory_id:
            shown.memory = Memory(id=place.memory_id, store_id=place.store_id)
            version = next(v for v in self._results[place.memory_id].versions if v.id == place.version_id)
            text = version.path if finding.field == "path" else version.content
            window = Window.around(finding, text)
            if version.is_head:
                shown.html = window.html(text)
            else:
                shown.url = window.url(self._case.id, version.id)
        elif finding.kind != "store":
            text = self._detail_text(place)
            shown.html = Window(0, len(text), finding.start, finding.end).html(text)
        self.shown.append(shown)
        return shown

    def _detail_text(self, place: Place) -> str:
        details = self._details[place.session_id or place.store_id]
        return next((detail.old for detail in details if detail.field == place.finding.field), "")

    def load_memories(self) -> None:
        """Gives the places that are shown their memories, with paths that are not redacted."""
        rows = Memory.objects.in_bulk({shown.memory.id for shown in self.shown if shown.memory})
        old_paths.check_memories(rows.values())
        for shown in self.shown:
            if shown.memory:
                shown.memory = rows.get(shown.memory.id)


def _is_someone_elses(finding: Finding) -> bool:
    return finding.verdict == Verdict.OTHER and finding.decision is False


def _store_details(result: StoreResult) -> list[Detail]:
    return [
        Detail("name", result.store.name, result.name),
        Detail("description", result.store.description, result.description),
        *_pairs(result.store.metadata, result.metadata),
    ]


def _session_details(result: SessionResult) -> list[Detail]:
    title = Detail("title", result.session.title, result.title)
    return [title, *_pairs(result.session.metadata, result.metadata)]


def _pairs(before: Mapping[str, str], after: Mapping[str, str]) -> list[Detail]:
    return [Detail(metadata_field(key), value, after.get(key)) for key, value in before.items()]


def _options(sure: Iterable[Finding]) -> list[tuple[str, str]]:
    kinds = {finding.kind for finding in sure}
    if not kinds:
        return []
    options = [(memory_choices.ERASE, "Replace it")]
    if kinds != {"mention"}:
        label = "Delete the memory" if "memory" in kinds else "Remove it"
        options = [(memory_choices.ERASE, label), (memory_choices.MENTIONS, "Only replace the mentions")]
    return [*options, (memory_choices.KEEP, "Keep it: this is someone else")]


def store_changes(result: StoreResult) -> list[Detail]:
    return [detail for detail in _store_details(result) if detail.new != detail.old]


def session_changes(result: SessionResult) -> list[Detail]:
    return [detail for detail in _session_details(result) if detail.new != detail.old]
