"""What Approve together shows of each request. For hundreds that takes seconds, so rows are stored."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure import faults, subjects
from console.erasure.person import work
from console.erasure.person.subject import PersonScan
from console.erasure.retention import Retention
from console.erasure.subject import Scan
from console.models import Erasure, Match
from console.models.erasure import BatchRow

State = Erasure.State
Searched = tuple[Erasure, BatchRow, PersonScan | None]

# Approving searches once more, so an old row can only be refused, and never erases more than it shows.
_GOOD_FOR = timedelta(minutes=10)


def search(cases: Sequence[Erasure]) -> Iterator[Searched]:
    """Each case's row as things stand, with its search unless that failed or an officer has approved it."""
    previews = [case for case in cases if case.state == State.PREVIEW]
    # A search shares the sessions that its cases have seen, and a row must not depend on its company.
    groups = [[case] for case in previews if case.sessions]
    groups.append([case for case in previews if not case.sessions])
    for group in filter(None, groups):
        yield from _search_together(group)
    for case in cases:
        if case.state == State.APPROVAL:
            yield case, _approved_by_officer(case), None


def _search_together(cases: list[Erasure]) -> list[Searched]:
    searched: list[Searched] = []

    def search_for(some: list[Erasure]) -> None:
        searched.extend([_searched(scan) for scan in subjects.scan(some)])

    for case in faults.isolate(search_for, cases):
        row = _row([], 0, [], "")
        row.update({"nothing_matched": False, "has_failed": True})
        searched.append((case, row, None))
    return searched


def _searched(scan: Scan) -> Searched:
    assert isinstance(scan, PersonScan)
    hits = list(scan.hits().values())
    return scan.case, _row(scan.work.matches, len(scan.report.open_questions), hits, scan.work.digest()), scan


def _approved_by_officer(case: Erasure) -> BatchRow:
    matches = list(case.matches.filter(approved=False))
    hits = list(case.facts.get("per_term", {}).values())
    return _row(matches, len(case.facts.get("asked", ())), hits, f"request {case.facts['admin_requests']}")


def _row(matches: list[Match], open_questions: int, hits: list[int], digest: str) -> BatchRow:
    totals = asdict(work.totals(matches))
    changed = Retention().unheld(matches)
    cleaned = [match for match in changed if match.in_head and match.choice == Match.Choice.REPLACE]
    return BatchRow(
        # The digest changes neither when a hold is released nor with a new question.
        seen=hashlib.sha256(repr((digest, totals, open_questions)).encode()).hexdigest(),
        totals=totals,
        places=len(changed),
        store_ids=sorted({match.store_id for match in changed if match.store_id and not match.deletes_store}),
        cleaned={match.memory_id: work.redactions(match) for match in cleaned if match.memory_id},
        open_questions=open_questions,
        identifiers_without_hit=hits.count(0),
        nothing_matched=not any(hits) and not matches,
    )


def save(case_id: str, row: BatchRow, updated_at: datetime) -> None:
    """Does nothing if the case has changed since it had that `updated_at`."""
    with write_transaction():
        unchanged = Erasure.objects.filter(id=case_id, updated_at=updated_at)
        unchanged.update(batch_row=row, batch_row_at=timezone.now())


def refresh(cases: QuerySet[Erasure]) -> bool:
    """Works out the rows that are missing or old, and says whether there were any."""
    is_due = Q(batch_row_at=None) | Q(batch_row_at__lt=timezone.now() - _GOOD_FOR)
    due = list(Erasure.objects.filter(is_due, id__in=cases.values("id")))
    for case, row, _ in search(due):
        save(case.id, row, case.updated_at)
    return bool(due)
