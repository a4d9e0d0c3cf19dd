"""What an officer does with a request about a person: open it, answer its questions and approve it."""

import calendar
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import date

from django.utils import timezone

from console.api.errors import ApiError
from console.db.transactions import write_transaction
from console.erasure import approval, cases, states
from console.erasure.person import identifiers, memory_choices
from console.erasure.person.subject import PersonScan, report_for
from console.erasure.person.work import deletion_key
from console.mirror import sessions
from console.models import Attachment, Erasure
from console.models.erasure import Flags
from console.plans.draft import Invalid
from console.text.people import Person, Question, Report, Verdict, unseen_key

State = Erasure.State

_SESSIONS_READ_AT_ONCE = 300


def due_date(received_on: date) -> date:
    """A calendar month later, or the last day of that month if it is shorter."""
    year = received_on.year + received_on.month // 12
    month = received_on.month % 12 + 1
    return date(year, month, min(received_on.day, calendar.monthrange(year, month)[1]))


def new_request(
    person: Person,
    *,
    reference: str,
    by: str,
    request_type: Erasure.Type = Erasure.Type.PERSON,
    received_on: date | None = None,
    due_on: date | None = None,
    follows: Erasure | None = None,
    flags: Flags | None = None,
) -> Erasure:
    """An unsaved case, for `cases.save_new`. A follow-up keeps the dates of the case before it."""
    identifiers.check(person)
    case = cases.new_case(request_type, reference=reference, by=by, follows=follows, flags=flags)
    case.person = asdict(person)
    cases.check_reference(case)
    if case.follows and received_on in (None, case.follows.received_on):
        received_on = case.follows.received_on
        due_on = due_on or case.follows.due_on
    received_on = received_on or timezone.localdate()
    if (received_on - timezone.localdate()).days > 1:
        raise Invalid("The date received is in the future.")
    case.received_on = received_on
    _set_due_date(case, due_on or due_date(received_on))
    return case


def _set_due_date(case: Erasure, due_on: date) -> None:
    if case.received_on and due_on < case.received_on:
        raise Invalid("The due date is before the date received.")
    case.due_on = due_on


def change_due_date(case: Erasure, due_on: date, *, by: str) -> None:
    _set_due_date(case, due_on)
    with write_transaction():
        case.save(update_fields=["due_on"])
    states.log(case, by, "due date changed")


@contextmanager
def editing(case: Erasure) -> Iterator[None]:
    """Reloads a case at its preview, and saves it afterwards."""
    with write_transaction():
        case.refresh_from_db()
        if case.state != State.PREVIEW:
            raise Invalid("This preview has ended. Reload the page.")
        yield
        states.move(case, to=State.PREVIEW)


def questions(case: Erasure, report: Report) -> list[Question]:
    """A store that is surely theirs is asked about only where it would be deleted."""
    if case.type == Erasure.Type.ACCESS:
        return about_identity(report)
    return report.questions


def about_identity(report: Report) -> list[Question]:
    """An access document has the passages that go on about them without a question."""
    firsts = [(each, each.places[0].finding) for each in report.questions]
    return [each for each, first in firsts if first.verdict != Verdict.SURE and first.kind != "passage"]


def is_key(sent: str) -> bool:
    """Whether it has the form of a question's key, and so holds no text."""
    return bool(re.fullmatch(r"[0-9a-f]{16}", sent))


def answer(case: Erasure, answers: Mapping[str, bool], *, withdraw: Collection[str] = ()) -> None:
    """Answers questions, or single places, by their keys."""
    if not all(map(is_key, answers)):
        raise Invalid("That is not one of this case's questions.")
    withdrawn = {*withdraw, *map(unseen_key, answers)}
    with editing(case):
        kept = {key: value for key, value in case.answers.items() if key not in withdrawn}
        case.answers = {**kept, **answers}


def tick(case: Erasure, *, listed: Collection[str], ticked: Collection[str]) -> None:
    """Of the `listed` identifiers and leads, only the `ticked` ones are looked for."""
    with editing(case):
        unticked = {*case.person["unticked"], *filter(is_key, listed)} - set(ticked)
        person = Person(**case.person)
        given = {person.clue_key(kind, value) for kind, value in person.identifiers()}
        if given and given <= unticked:
            raise Invalid("Keep at least one identifier from the request ticked.")
        case.person["unticked"] = sorted(unticked)


def add_identifier(case: Erasure, typed: str) -> None:
    with editing(case):
        person = Person(**case.person)
        identifiers.add_pasted(person, typed)
        identifiers.check(person)
        case.person = asdict(person)
        cases.check_reference(case)


def choose_deletions(case: Erasure, *, listed: Collection[str], ticked: Collection[str]) -> None:
    """Of the `listed` sessions or archived memories, the `ticked` ones are to be deleted."""
    with editing(case):
        for place_id in listed:
            case.answers.pop(deletion_key(place_id), None)
            if place_id in ticked:
                case.answers[deletion_key(place_id)] = True


def choose_for_memory(case: Erasure, memory_id: str, choice: str) -> None:
    """Erases what is surely theirs in a memory, only replaces the mentions, or keeps it as it is."""
    report = report_for(case)
    result = next((each for each in report.memories if each.memory_id == memory_id), None)
    if result is None:
        return
    sure = [finding for _, finding in result.all_findings() if finding.verdict == Verdict.SURE]
    withdraw = [finding.key for finding in sure]
    others = {key: value for key, value in case.answers.items() if key not in withdraw}
    refused = memory_choices.refusals(choice, result.versions, report.dossier, others)
    answer(case, refused, withdraw=withdraw)


def scan_for_page(case: Erasure) -> PersonScan:
    """The local copy lacks old sessions, so those of a store of theirs are asked for, once."""
    scan = PersonScan(case, report_for(case))
    unread = set(scan.work.own_stores) - set(case.facts.get("sessions_read", ()))
    if not unread or case.state != State.PREVIEW:
        return scan
    known = _sessions_of(unread)
    searched_at = case.updated_at
    is_unchanged = False
    with suppress(ApiError, Invalid):
        for store_id in unread:
            sessions.refresh(store_id, most=_SESSIONS_READ_AT_ONCE)
        with editing(case):
            is_unchanged = case.updated_at == searched_at
            case.facts["sessions_read"] = sorted({*case.facts.get("sessions_read", ()), *unread})
    if is_unchanged and _sessions_of(unread) == known:
        return scan
    return PersonScan(case, report_for(case))


def _sessions_of(store_ids: Collection[str]) -> set[tuple[object, ...]]:
    """All that a search reads of these stores' sessions."""
    session_ids = Attachment.objects.filter(store_id__in=store_ids).values("session_id")
    attached = Attachment.objects.filter(session_id__in=session_ids)
    return set(attached.values_list("session_id", "store_id", "session__title", "session__gone"))


def approve(case: Erasure, *, seen: str, by: str) -> None:
    """`seen` is the digest of the work that the officer saw. Approving twice erases once."""
    if case.state != State.PREVIEW:
        return
    if case.type != Erasure.Type.PERSON:
        raise Invalid("An access request changes nothing.")
    approve_scan(PersonScan(case, report_for(case)), seen=seen, by=by)


def approve_scan(scan: PersonScan, *, seen: str, by: str) -> None:
    """The same, for an erasure that has just been searched for."""
    case = scan.case
    if scan.work.digest() != seen:
        raise Invalid(approval.STALE)
    searched_at = case.updated_at
    with write_transaction():
        case.refresh_from_db()
        if case.state != State.PREVIEW:
            return
        if case.updated_at != searched_at:
            raise Invalid(approval.STALE)
        scan.note_hits()
        scan.prepare_approval()
        approval.approve(case, by=by)
