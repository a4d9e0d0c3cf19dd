"""Requests that are decided one after another and approved together, so that they share one pass."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Q, QuerySet

from console import actors
from console.db import leases
from console.db.transactions import write_transaction
from console.erasure import approval, batch_rows, runner
from console.erasure.person import requests
from console.erasure.person.subject import PersonScan
from console.models import Erasure, Role
from console.models.erasure import BatchRow
from console.plans.draft import Invalid
from console.plans.step_runner import refusal

State = Erasure.State

MOST_AT_ONCE = 500
# A page searches for this many requests itself. More are left to the worker.
FEW = 10


@dataclass(frozen=True)
class Item:
    case_id: str
    reference: str
    due_on: date | None
    state: str
    row: BatchRow

    @property
    def needs_admin(self) -> bool:
        return bool(self.row["totals"]["stores_deleted"] or self.row["totals"]["sessions_deleted"])

    @property
    def is_ready(self) -> bool:
        """Leaving a question open is a choice, which is made on the request's own page."""
        if self.row.get("has_failed"):
            return False
        return self.state == State.APPROVAL or not self.row["open_questions"]

    @property
    def is_ticked(self) -> bool:
        """A request that matched nothing may have been mistyped, so someone has to tick it."""
        return self.is_ready and not self.row["nothing_matched"]


@dataclass
class Outcome:
    started: int = 0
    sent_to_admin: int = 0
    # Those that had changed since they were shown.
    stale: int = 0
    left_to_worker: int = 0


def _in_turn() -> QuerySet[Erasure]:
    by_page = Erasure.objects.exclude(type=Erasure.Type.TEXT).exclude(facts__has_key="flags")
    by_page = by_page.filter(batch_approver="")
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


def items(*, by: str) -> list[Item] | None:
    """What this person could approve now. None until the worker has caught up."""
    offered = _open_to(by)[:MOST_AT_ONCE]
    found = list(offered.values_list("id", "reference", "due_on", "state", "batch_row"))
    rows = {}
    if len(found) > FEW:
        rows = {case_id: row for case_id, *_, row in found if row}
    missing = [case_id for case_id, *_ in found if case_id not in rows]
    if len(missing) > FEW:
        return None
    for case, row, _ in batch_rows.search(list(Erasure.objects.filter(id__in=missing))):
        row["was_stale"] = bool(case.batch_row and case.batch_row.get("was_stale"))
        rows[case.id] = row
    return [
        Item(case_id, reference, due_on, state, rows[case_id])
        for case_id, reference, due_on, state, _ in found
        if case_id in rows
    ]


def _open_to(actor: str) -> QuerySet[Erasure]:
    if actors.role_of(actor) < Role.ADMIN:
        return undecided().filter(state=State.PREVIEW)
    return undecided()


def approve(seen: Mapping[str, str], *, by: str) -> Outcome:
    """Approves each case that is still as it was `seen`, by its id. One that is not holds up no other."""
    if reason := refusal(by, Role.COMPLIANCE):
        raise Invalid(reason)
    chosen = _open_to(by).filter(id__in=list(seen)[:MOST_AT_ONCE])
    if len(seen) > FEW:
        return Outcome(left_to_worker=_leave_to_worker(chosen, seen, by))
    cases = list(chosen)
    for case in cases:
        case.batch_approver = by
        case.batch_seen = seen[case.id]
    return _approve_all(cases)


def _leave_to_worker(chosen: QuerySet[Erasure], seen: Mapping[str, str], by: str) -> int:
    with write_transaction():
        cases = [Erasure(id=key, batch_seen=seen[key]) for key in chosen.values_list("id", flat=True)]
        Erasure.objects.bulk_update(cases, ["batch_seen"])
        return Erasure.objects.filter(id__in=[case.id for case in cases]).update(batch_approver=by)


def catch_up(*, wait: float) -> bool:
    """For the worker: carries out the approvals that were left to it, or else works out rows."""
    approved = Erasure.objects.filter(state__in=[State.PREVIEW, State.APPROVAL]).exclude(batch_approver="")
    if not approved.exists() and undecided().count() <= FEW:
        return False
    with suppress(leases.Busy), leases.hold("requests in a batch", wait=wait):
        if cases := list(approved.order_by("created_at", "id")):
            _approve_all(cases)
            return True
        return any(batch_rows.refresh(cases[:MOST_AT_ONCE]) for cases in _offers())
    return False


def _offers() -> list[QuerySet[Erasure]]:
    """What an officer's page lists, and what an admin's does."""
    return [undecided().filter(state=State.PREVIEW), undecided()]


def _approve_all(cases: Sequence[Erasure]) -> Outcome:
    outcome = Outcome()
    searched = list(batch_rows.search(cases))
    with runner.held_back():
        for case, row, scan in searched:
            searched_at = case.updated_at
            if row.get("has_failed") or row["seen"] != case.batch_seen or not _approve(case, scan):
                _refuse(case.id, row, searched_at)
                outcome.stale += 1
            elif case.state == State.APPROVAL:
                outcome.sent_to_admin += 1
            else:
                outcome.started += 1
    return outcome


def _approve(case: Erasure, scan: PersonScan | None) -> bool:
    """False if the case has changed in the last moment, or whoever approved it has lost their role."""
    by = case.batch_approver
    try:
        if scan:
            requests.approve_scan(scan, seen=scan.work.digest(), by=by)
        else:
            approval.approve_as_admin(case, by=by, seen_request=case.facts["admin_requests"])
    except Invalid:
        return False
    return True


def _refuse(case_id: str, row: BatchRow, searched_at: datetime) -> None:
    """Puts the case back among the undecided ones, where its row says what happened."""
    row["was_stale"] = True
    with write_transaction():
        Erasure.objects.filter(id=case_id).update(batch_approver="", batch_seen="")
        batch_rows.save(case_id, row, searched_at)
