"""Searches a workspace for people: first for what was given, then for each lead, in scans that all share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from console.text.matching import search_form

from . import leads
from .dossier import Answers, Clue, Dossier, Person, Verdict
from .naming import MOST_GUESSES, name_guesses, name_lead
from .pages import PageCache
from .places import Keys, Sieve, Workspace
from .pool import Pool
from .profile import Profile, Tools
from .report import Report
from .survey import Survey
from .words import letters

MAX_SCANS = 6
_MAX_SURVEYS = 12
# Texts that have been taken apart are large, so with more requests than this they are read again when needed.
MOST_REMEMBERED = 100


@dataclass(repr=False)
class Request:
    """`earlier` is the dossier by which something has already been erased, if it has."""

    person: Person
    answers: Answers = field(default_factory=dict)
    earlier: Dossier | None = None


def investigate(requests: Sequence[Request], workspace: Workspace) -> list[Report]:
    """A report for each request. However many there are, each round scans the workspace once."""
    # Requests meet the same shared texts, which are then taken apart and held only once.
    tools = Tools()
    inquiries = [_Inquiry(request, workspace, tools) for request in requests]
    for _ in range(MAX_SCANS):
        waiting = [inquiry for inquiry in inquiries if inquiry.needs_scan]
        if not waiting:
            break
        _scan(waiting, workspace)
        for number, inquiry in enumerate(waiting, start=1):
            inquiry.think()
            if len(inquiries) > MOST_REMEMBERED:
                inquiry.forget_pages()
                if number % MOST_REMEMBERED == 0:
                    tools.source.cache_clear()
    return [inquiry.report for inquiry in inquiries]


def _scan(inquiries: list["_Inquiry"], workspace: Workspace) -> None:
    askers: dict[Keys, list[_Inquiry]] = defaultdict(list)
    for inquiry in inquiries:
        for keys in inquiry.wanted | inquiry.sampled:
            askers[keys].append(inquiry)
    wanted = {keys for inquiry in inquiries for keys in inquiry.wanted}
    sieve = Sieve(wanted, askers)

    def pools(*texts: str) -> set[Pool]:
        form = " ".join(map(search_form, texts))
        return {inquiry.pool for keys in sieve.held_by(form) for inquiry in askers[keys]}

    for version in workspace.search(sieve):
        for pool in pools(version.content, version.path):
            pool.add_found(version)
    for store in workspace.search_stores(Sieve(wanted, askers)):
        for pool in pools(store.name, store.description, *store.metadata, *store.metadata.values()):
            pool.stores[store.id] = store
    for session in workspace.search_sessions(Sieve(askers)):
        for pool in pools(session.title, *session.metadata, *session.metadata.values()):
            pool.sessions[session.id] = session
    for inquiry in inquiries:
        inquiry.seen |= inquiry.wanted | inquiry.sampled
        inquiry.searched |= {
            keys for keys in inquiry.wanted | inquiry.sampled if not sieve.is_cut_short(keys)
        }


class _Inquiry:
    def __init__(self, request: Request, workspace: Workspace, tools: Tools) -> None:
        person = request.person
        self.answers = request.answers
        self.earlier = (request.earlier or Dossier(person)).for_person(person)
        self.tools = tools
        self.pool = Pool(workspace)
        given = [
            Clue(person.clue_key(kind, value), kind, value, True, reason="it was given")
            for kind, value in person.identifiers()
            if letters(value)
        ]
        self.known = self._ticked([*given, *self.earlier.clues])
        # Leads from places that an identifier ties to them, and from places that only their name does.
        self.firm: list[Clue] = []
        self.loose: list[Clue] = []
        self.seen: set[Keys] = set()
        self.searched: set[Keys] = set()
        self.wanted = self._keys(self.known)
        self.sampled: set[Keys] = set()
        self._linked: set[str] = set()
        self._survey: Survey | None = None
        self._pages = PageCache()
        self._is_settled = False
        self._remaining = _MAX_SURVEYS
        self.pool.load_stores([*self.earlier.stores, *self.earlier.cleaned_details])
        self.pool.load_sessions(self.earlier.cleaned_details)
        self.pool.load_histories([*self.earlier.memories, *self.earlier.mentioned, *self.earlier.open_parts])

    def _ticked(self, clues: Iterable[Clue]) -> list[Clue]:
        found: dict[str, Clue] = {}
        for clue in clues:
            found.setdefault(clue.key, replace(clue, ticked=clue.key not in self.earlier.person.unticked))
        return list(found.values())

    def _keys(self, clues: list[Clue]) -> set[Keys]:
        return set(Profile(Dossier(self.earlier.person, clues), self.answers, self.tools).keys())

    @property
    def needs_scan(self) -> bool:
        return bool(self.wanted or self.sampled)

    def think(self) -> None:
        """Judges what has been found until the leads stay the same, or one has to be searched for."""
        self.wanted = set()
        self.sampled = set()
        self._is_settled = False
        while self._remaining and not (self._is_settled or self.needs_scan):
            self._remaining -= 1
            self._step()
        if not self.needs_scan:
            self._pages.clear()

    def forget_pages(self) -> None:
        assert self._survey is not None
        self._pages.clear()
        if self.needs_scan:
            self._survey.judge.forget_pages()
        else:
            self.report.forget_pages()

    def _step(self) -> None:
        self.pool.load_stores(self.pool.by_store)
        before = (self.firm, self.loose, len(self.pool.memories))
        # Until it is clear that there is no namesake, only identifiers make a place theirs.
        firm_answers = self._firm_answers()
        survey = self._look(self.firm, firm_answers, namesake=True)
        if self._learn_name(survey):
            return
        firm = self._leads(survey)
        loose = []
        if not survey.suggests_namesake or firm_answers != self.answers:
            # What only a name or a yes to it brought in is judged afresh whenever the firm leads change.
            kept = self.loose if firm == self.firm else []
            survey = self._look([*firm, *kept], self.answers, namesake=survey.suggests_namesake)
            if self._learn_name(survey):
                return
            taken = {clue.key for clue in firm}
            loose = [clue for clue in self._leads(survey) if clue.key not in taken]
        self.firm = firm
        self.loose = loose
        self._survey = survey
        self._find_indexes(survey.dossier)
        self.wanted = self._keys([*self.known, *firm, *loose]) - self.searched
        is_same = before == (firm, loose, len(self.pool.memories))
        self._is_settled = is_same and not self.needs_scan

    def _learn_name(self, survey: Survey) -> bool:
        """Without a name, their own would count as another person's. Returns whether there is news."""
        names = [clue for clue in self.known if clue.kind == "name"]
        if any(clue.verdict == Verdict.SURE for clue in names):
            return False
        new = self._new_names(survey, names)
        if not new:
            return False
        self.known = self._ticked([*(clue for clue in self.known if clue.key not in new), *new.values()])
        self.wanted = self._keys(self.known) - self.searched
        self._survey = survey
        return True

    def _new_names(self, survey: Survey, guessed: list[Clue]) -> dict[str, Clue]:
        if any(self.answers.get(clue.key) for clue in guessed):
            return {}
        name = name_lead(survey.judge, self.pool, list(survey.memories))
        if name and self.answers.get(name.key, True):
            return {name.key: name}
        asked = {clue.key for clue in guessed}
        found = name_guesses(survey.judge, self.pool, list(survey.memories))
        guesses = [clue for clue in found if clue.key not in asked]
        return {clue.key: clue for clue in guesses[: max(MOST_GUESSES - len(guessed), 0)]}

    def _firm_answers(self) -> dict[str, bool]:
        """Without a yes to a name, which would take in a namesake's places before ids tell them apart."""
        person = self.earlier.person
        firm = {person.key("store", store_id) for store_id in self.pool.stores}
        firm |= {clue.key for clue in [*self.known, *self.firm]}
        return {key: is_yes for key, is_yes in self.answers.items() if key in firm or not is_yes}

    def _look(self, found: list[Clue], answers: Answers, *, namesake: bool) -> Survey:
        clues = self._ticked([*self.known, *found])
        return Survey(self.pool, self.earlier, clues, answers, self.tools, self._pages, namesake=namesake)

    def _leads(self, survey: Survey) -> list[Clue]:
        """The leads that proved to be no one else's. New ones are noted for the next scan."""
        known = {clue.key for clue in self.known}
        found = []
        for lead in leads.collect(survey.judge, self.pool.stores.values(), survey.memories.with_erasures()):
            if lead.key in known:
                continue
            unseen = self._keys([lead]) - self.seen
            self.sampled |= unseen
            trusted = None if unseen else leads.vetted(survey.judge, lead, survey.memories.holding(lead))
            if trusted:
                found.append(trusted)
        return sorted(found, key=lambda clue: (clue.verdict != Verdict.SURE, clue.kind, clue.value))

    def _find_indexes(self, dossier: Dossier) -> None:
        """Looks in each store for links to their memories, which need not name them."""
        stems: dict[str, set[Keys]] = defaultdict(set)
        for memory in dossier.memories.values():
            for path in memory.paths:
                stem = letters(PurePosixPath(path).stem)
                is_found = any(all(key in stem for key in keys) for keys in self.searched)
                is_new = memory.store_id + path not in self._linked and memory.claim.verdict != Verdict.OTHER
                if stem and is_new and not is_found and not self.pool.has_whole(memory.store_id):
                    self._linked.add(memory.store_id + path)
                    stems[memory.store_id].add((stem,))
        for store_id, wanted in stems.items():
            for version in self.pool.workspace.search(Sieve(wanted), store_id):
                self.pool.add_found(version)

    @cached_property
    def report(self) -> Report:
        if self._survey is None:
            self.think()
        assert self._survey is not None
        report = self._survey.report()
        report.is_cut_short = not self._is_settled
        return report
