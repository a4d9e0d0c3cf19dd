"""A case about a person."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property

from console.api import records
from console.erasure.person import identifiers, memo, memory_choices
from console.erasure.person.work import Work
from console.erasure.person.workspace import LocalWorkspace, plain_session, plain_store, plain_version
from console.erasure.subject import CleanHead, Place, Scan, Subject
from console.models import Attachment, Erasure, Match, Memory, Store, Version
from console.stores import services as stores
from console.text import people
from console.text.matching import Matcher, for_pieces
from console.text.people import Dossier, Judge, Person, Report, Verdict

State = Erasure.State

CUT_SHORT = "New leads were still turning up when the search ended, so it may have missed something."
NO_NAME = "No name was given or found, so none was looked for."
KEPT_BY_CHOICE = "By the officer's decision, text that may be about the person was kept in {places}."
# An answer can bring new leads, and they new questions.
_ANSWERING_ROUNDS = 6
_POSSIBLE = {"erase": True, "leave": False}


def report_for(case: Erasure) -> Report:
    """Everything that the local copy holds about the case's person, by the answers given so far."""
    return people.investigate([_request(case)], _workspace([case], None))[0]


def _workspace(cases: Sequence[Erasure], listed: Sequence[records.Session] | None) -> LocalWorkspace:
    for_preview = all(case.state in (State.SEARCHING, State.PREVIEW, State.APPROVAL) for case in cases)
    if listed is not None:
        return LocalWorkspace(map(plain_session, listed), all_sessions=True, for_preview=for_preview)
    known = [people.Session(**data) for case in cases for data in case.sessions]
    return LocalWorkspace(known, for_preview=for_preview)


def _memo(case: Erasure) -> memo.Memo:
    """A check goes by its own case's memo, and a follow-up by that of the case before it."""
    found: memo.Memo = case.memo
    if not found and case.follows:
        found = case.follows.memo
    return found


def _request(case: Erasure) -> people.Request:
    person = Person(**case.person)
    earlier = None
    if case.dossier and (case.facts.get("recalled") or case.plans.exists()):
        earlier = Dossier.from_data(case.dossier)
        if "cleaned_details" not in case.dossier:
            # It was approved by a release that did not ask about the rest of these fields.
            cleaned = case.matches.filter(approved=True, memory_id="", choice=Match.Choice.REPLACE)
            earlier.cleaned_details = [match.session_id or match.store_id for match in cleaned]
    elif remembered := _memo(case):
        earlier = memo.dossier(remembered, person)
    return people.Request(person, case.answers, earlier)


def _new_answers(case: Erasure, report: Report) -> dict[str, bool]:
    """What an earlier case answered, or else what a command's flags do."""
    if case.state in (State.SEARCHING, State.CHECKING):
        remembered = memo.answers(_memo(case), report)
        if remembered.keys() - case.answers.keys():
            return remembered
    if "flags" not in case.facts or case.state == State.CHECKING:
        return {}
    flags = case.facts["flags"]
    possible = _POSSIBLE.get(flags.get("possible", ""))
    return people.flag_answers(report, delete_stores=flags.get("delete_stores", False), possible=possible)


class People(Subject):
    @classmethod
    def scan(cls, cases: Sequence[Erasure], listed: Sequence[records.Session] | None) -> list[Scan]:
        workspace = _workspace(cases, listed)
        reports: dict[Erasure, Report] = {}
        todo = list(cases)
        for rounds_left in reversed(range(_ANSWERING_ROUNDS)):
            asked = [_request(case) for case in todo]
            reports.update(zip(todo, people.investigate(asked, workspace), strict=True))
            answered = {case: _new_answers(case, reports[case]) for case in todo if rounds_left}
            todo = [case for case, answers in answered.items() if answers]
            for case in todo:
                case.answers = case.answers | answered[case]
                # Its memory is needed for the next search.
                del reports[case]
            if not todo:
                break
        return [PersonScan(case, reports[case], workspace) for case in cases]

    def take(self, typed: str) -> None:
        person = identifiers.new_person()
        identifiers.add_pasted(person, typed)
        identifiers.check(person)
        self.case.person = asdict(person)

    def terms(self) -> list[str]:
        if self.case.dossier:
            return Dossier.from_data(self.case.dossier).terms(self.case.answers)
        return [value for _, value in Person(**self.case.person).identifiers()]

    def matcher(self) -> Matcher:
        return for_pieces(self.terms())

    @cached_property
    def _judge(self) -> Judge:
        return Judge(Dossier.from_data(self.case.dossier), self.case.answers)

    def _result(self, memory_id: str, head: Version | None = None) -> people.MemoryResult | None:
        """Given a `head`, the memory is judged as it was when that was its newest version."""
        versions = list(LocalWorkspace().histories([memory_id]))
        if head:
            earlier = [each for each in versions if each.id != head.id and not each.is_head]
            versions = [each for each in earlier if each.at and each.at <= head.created_at]
            versions.append(plain_version(head, is_head=True))
        versions.sort(key=lambda version: version.is_head)
        return self._judge.memory(versions) if versions else None

    def deletes(self, match: Match, head: Version) -> bool:
        """An agent may have given the file to another person since the preview."""
        if match.choice != Match.Choice.DELETE:
            return False
        result = self._result(head.memory_id, head)
        return match.archived or (result is not None and result.delete)

    def clean_head(self, match: Match, head: Version) -> CleanHead:
        """A memory that has become wholly theirs, or raises a new question, is left for verification."""
        result = self._result(head.memory_id, head)
        assert result
        choice = self.case.facts.get("memory_choices", {}).get(head.memory_id)
        if choice and not result.delete:
            # Answers go by a line's words, which another erasure or an agent may have changed since.
            dossier = self._judge.dossier
            answers = self.case.answers
            refused = memory_choices.refusals(choice, result.versions, dossier, answers)
            result = Judge(dossier, answers | refused).memory(result.versions)
        # Once the mention has gone, only a question that the dossier knows of can be found again.
        asked = self._judge.dossier.open_parts.get(head.memory_id, {})
        found = result.findings.get(head.id, [])
        new = [each for each in found if each.claim.is_extent and each.key not in asked]
        # A yes to all the passages in the preview is no yes to one that nobody has seen.
        if any(each.is_open or (each.erase and each.kind == "passage") for each in new):
            return CleanHead(None, None)
        return CleanHead(result.content, result.path)

    def versions_to_redact(self, match: Match, memory: Memory) -> set[str]:
        result = self._result(memory.id)
        if result is None:
            return set()
        if result.delete and match.choice != Match.Choice.DELETE:
            return set(match.version_ids)
        # What was previewed goes even if only a version that is now redacted showed whose it is.
        return {*result.redact, *match.version_ids}

    def store_changes(self, store: Store) -> stores.Fields:
        new = self._judge.store(plain_store(store))
        return stores.changes(store, name=new.name, description=new.description, metadata=new.metadata)

    def clean_session(self, session: records.Session) -> tuple[str, dict[str, str]]:
        new = self._judge.session(plain_session(session))
        return new.title, new.metadata


class PersonScan(Scan):
    def __init__(self, case: Erasure, report: Report, workspace: LocalWorkspace | None = None) -> None:
        super().__init__(case)
        self.report = report
        self.work = Work(case, report)
        self._workspace = workspace or LocalWorkspace()

    def places(self) -> list[Place]:
        return self.work.places()

    def unanswered(self) -> list[Place]:
        versions: dict[tuple[str, str, str], set[str]] = {}
        for question in self.report.open_questions:
            for place in question.places:
                if place.finding.is_open:
                    key = (place.store_id, place.memory_id, place.session_id)
                    versions.setdefault(key, set()).add(place.version_id)
        return [Place(*key, version_ids=sorted(ids - {""})) for key, ids in versions.items()]

    def kept_versions(self) -> set[str]:
        kept = set()
        for memory in self.report.memories:
            found = [*memory.findings.items(), *memory.path_findings.items()]
            ids = {key for key, findings in found if any(each.decision is False for each in findings)}
            if memory.whole and memory.whole.decision is False:
                ids = {version.id for version in memory.versions}
            kept |= ids - set(memory.redact)
        return kept

    def kept_stores(self) -> set[str]:
        return {
            each.store.id for each in self.report.stores if each.whole and each.whole.verdict == Verdict.OTHER
        }

    def dossier(self) -> Dossier:
        return self.report.dossier

    def has_new_questions(self) -> bool:
        if "flags" in self.case.facts:
            return False
        asked = set(self.case.facts.get("asked", ()))
        return any(question.key not in asked for question in self.report.open_questions)

    def hits(self) -> dict[str, int]:
        ticked = [clue for clue in self.report.clues if clue.ticked]
        # Only a lead may have come back.
        given = [clue for clue in ticked if clue.given] or ticked
        return {clue.key: self.report.hits[clue.key] for clue in given}

    def may_be_mistyped(self, hits: list[int]) -> dict[int, list[str]]:
        """Few people are held under every identifier, so only a name counts, unless nothing matched."""
        by_key = dict(zip(self.hits(), hits, strict=True))
        names = [clue for clue in self.report.clues if clue.ticked and clue.kind == "name"]
        knows_them = not names or any(not clue.given or by_key[clue.key] for clue in names)
        if any(hits) and knows_them:
            return {}
        # Names come first.
        return {0: People(self.case).terms()}

    def caveats(self) -> list[str]:
        found = [] if self.report.knows_name else [NO_NAME]
        if count := self.report.kept_in_part:
            found.append(KEPT_BY_CHOICE.format(places="1 place" if count == 1 else f"{count:,} places"))
        return found

    def problems(self) -> list[str]:
        return [CUT_SHORT] if self.report.is_cut_short else []

    def prepare_preview(self, places: Sequence[Place]) -> None:
        found = [result.session for result in self.report.sessions]
        self.case.sessions = [asdict(session) for session in found]
        if "flags" in self.case.facts:
            self.prepare_approval()
        elif self._workspace.has_listed(session.id for session in self.work.own_sessions):
            # So the page need not ask for them, or write anything.
            self.case.facts["sessions_read"] = self.work.own_stores

    def prepare_approval(self) -> None:
        self.prepare_round()
        self.case.facts["asked"] = [question.key for question in self.report.open_questions]
        self.case.facts["memory_choices"] = {
            result.memory_id: choice
            for result in self.work.memories
            if (choice := memory_choices.standing(result)) != memory_choices.ERASE
        }
        self.case.answers = people.place_by_place(self.report, self.case.answers)
        if "flags" not in self.case.facts:
            self.case.answers |= self._passages_as_shown()
        self.work.record()

    def _passages_as_shown(self) -> dict[str, bool]:
        """A yes reaches no sentence that is written later, and no answer reaches a title that turns up."""
        pinned = {}
        for place in self.report.places():
            finding = place.finding
            if finding.kind != "passage" or finding.decision is None:
                continue
            if self.case.answers.get(finding.question) or not place.memory_id:
                pinned[finding.key] = finding.decision
                pinned[people.unseen_key(finding.question)] = False
        return pinned

    def prepare_round(self) -> None:
        self.case.dossier = self.report.dossier.to_data()

    def prepare_end(self) -> None:
        self.case.memo = memo.write(self.report)

    def sessions_to_forget(self) -> set[str]:
        """Those that are not clean yet, those that the API has lost, and those with a telling mount path."""
        matcher = People(self.case).matcher()
        store_ids = self.case.matches.filter(memory_id="").values("store_id")
        mounts = Attachment.objects.filter(store_id__in=store_ids).values_list("session_id", "mount_path")
        texts = [*self._workspace.other_titles.items(), *mounts]
        found = {session_id for session_id, text in texts if matcher.matches(text)}
        return found | {result.session.id for result in self.work.sessions}
