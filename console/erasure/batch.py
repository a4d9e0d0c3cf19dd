"""Requests that are decided one after another and approved together, so that they share one pass."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from console import actors
from console.erasure import approval, runner, subjects
from console.erasure.person import requests, work
from console.erasure.person.subject import PersonScan
from console.models import Erasure, Match, Role
from console.plans.draft import Invalid

State = Erasure.State

MOST_AT_ONCE = 500


@dataclass(frozen=True)
class Item:
    case: Erasure
    matches: list[Match]
    totals: work.Totals
    open_questions: int
    identifiers_without_hit: int
    # Stands for what is shown of it, so that approving covers only that.
    seen: str

    @property
    def needs_admin(self) -> bool:
        return bool(self.totals.stores_deleted or self.totals.sessions_deleted)

    @property
    def is_ready(self) -> bool:
        """Leaving a question open is a choice, which is made on the request's own page."""
        return self.case.state == State.APPROVAL or not self.open_questions


@dataclass
class Outcome:
    started: int = 0
    sent_to_admin: int = 0
    # Those that had changed since they were shown.
    stale: int = 0


def _in_turn() -> QuerySet[Erasure]:
    by_page = Erasure.objects.exclude(type=Erasure.Type.TEXT).exclude(facts__has_key="flags")
    return by_page.order_by("due_on", "created_at", "id")


def undecided() -> QuerySet[Erasure]:
    """The erasures of people that wait for an officer or an admin, the most urgent first."""
    return _in_turn().filter(type=Erasure.Type.PERSON, state__in=[State.PREVIEW, State.APPROVAL])


def next_after(case: Erasure) -> Erasure | None:
    """The request to look at after this one, in the register's order. None after the last."""
    later = Q(due_on__gt=case.due_on) | Q(due_on=case.due_on, created_at__gt=case.created_at)
    later |= Q(due_on=case.due_on, created_at=case.created_at, id__gt=case.id)
    return _in_turn().filter(later, state=State.PREVIEW).only("id").first()


def has_others(case: Erasure) -> bool:
    """Whether there is a later request to look at, or another erasure to approve with this one."""
    if case.due_on is None:
        return False
    return undecided().exclude(id=case.id).exists() or next_after(case) is not None


def items(*, by: str) -> list[Item]:
    """What this person could approve now, from one search of the local copy."""
    found = _up_to(by)
    scans = _scans(found)
    return [_previewed(scans[case.id]) if case.id in scans else _approved_by_officer(case) for case in found]


def _up_to(actor: str) -> list[Erasure]:
    cases = undecided()
    if actors.role_of(actor) < Role.ADMIN:
        cases = cases.filter(state=State.PREVIEW)
    return list(cases[:MOST_AT_ONCE])


def _scans(cases: list[Erasure]) -> dict[str, PersonScan]:
    found = subjects.scan([case for case in cases if case.state == State.PREVIEW])
    return {scan.case.id: scan for scan in found if isinstance(scan, PersonScan)}


def _previewed(scan: PersonScan) -> Item:
    return Item(
        scan.case,
        scan.work.matches,
        work.totals(scan.work.matches),
        open_questions=len(scan.report.open_questions),
        identifiers_without_hit=list(scan.hits().values()).count(0),
        seen=scan.work.digest(),
    )


def _approved_by_officer(case: Erasure) -> Item:
    matches = list(case.matches.filter(approved=False))
    return Item(
        case,
        matches,
        work.totals(matches),
        open_questions=len(case.facts.get("asked", ())),
        identifiers_without_hit=list(case.facts.get("per_term", {}).values()).count(0),
        seen=_admin_request(case),
    )


def _admin_request(case: Erasure) -> str:
    return f"request-{case.facts['admin_requests']}"


def approve(seen: Mapping[str, str], *, by: str) -> Outcome:
    """Approves each case that is still as it was `seen`, by its id. One that is not holds up no other."""
    # The same cases are searched as for the page, since each brings the sessions that it has seen.
    offered = _up_to(by)
    scans = _scans(offered)
    chosen = [case for case in offered if case.id in seen]
    no_longer_offered = seen.keys() - {case.id for case in chosen}
    outcome = Outcome(stale=undecided().filter(state=State.PREVIEW, id__in=no_longer_offered).count())
    with runner.held_back():
        for case in chosen:
            if not _approve(case, scans.get(case.id), seen[case.id], by):
                outcome.stale += 1
            elif case.state == State.APPROVAL:
                outcome.sent_to_admin += 1
            else:
                outcome.started += 1
    return outcome


def _approve(case: Erasure, scan: PersonScan | None, seen: str, by: str) -> bool:
    try:
        if scan:
            requests.approve_scan(scan, seen=seen, by=by)
        elif seen == _admin_request(case):
            approval.approve_as_admin(case, by=by, seen_request=case.facts["admin_requests"])
        else:
            return False
    except Invalid as error:
        if str(error) != approval.STALE:
            raise
        return False
    return True
