"""The register: one entry for each request, showing its latest case, with the most urgent first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.urls import reverse
from django.utils import timezone

from console import actors
from console.alerts import services as alerts
from console.erasure import leftovers
from console.erasure.results import stamp
from console.erasure.standing import Standing, standing_of
from console.models import Erasure, Watch
from console.thread_pool import batches

State = Erasure.State

NEARLY_DUE = timedelta(days=7)
COLUMNS = (
    "reference",
    "type",
    "status",
    "received_on",
    "due_on",
    "overdue",
    "waits_for",
    "opened_at",
    "handled_by",
    "met_at",
    "id",
    "earlier_cases",
)
_IDENTIFYING = ("terms", "person", "answers", "dossier", "sessions", "memo")


@dataclass(frozen=True)
class Entry:
    case: Erasure
    standing: Standing
    # The request's cases that ended before this one, oldest first.
    earlier: list[tuple[Erasure, Standing]]

    @property
    def cases(self) -> list[Erasure]:
        return [*(case for case, _ in self.earlier), self.case]

    @property
    def met_by(self) -> Erasure | None:
        """The first case that met the request. The due date does not apply to what follows it."""
        for case in self.cases:
            is_confirmed = case is self.case and not self.standing.waits_for
            if _has_met_request(case) and (is_confirmed or not case.facts.get("needs_confirming")):
                return case
        return None

    @property
    def days_left(self) -> int | None:
        """None if no due date is running."""
        if self.case.due_on is None or not self.standing.waits_for or self.met_by:
            return None
        return (self.case.due_on - timezone.localdate()).days

    @property
    def days_late(self) -> int:
        return max(0, -(self.days_left or 0))

    @property
    def is_nearly_due(self) -> bool:
        return self.days_left is not None and self.days_left <= NEARLY_DUE.days


def _has_met_request(case: Erasure) -> bool:
    if case.receipt and case.state in (State.FINISHED, State.CHECKING):
        return bool(case.receipt["status"] == "complete")
    return case.state == State.ANSWERED


def command_previews() -> QuerySet[Erasure, Any]:
    """The ids of the cases that a command opened only to preview, which are not requests."""
    return Erasure.objects.filter(facts__flags__apply=False).values("id")


def _counted() -> QuerySet[Erasure]:
    cancelled_follow_up = Q(state=State.CANCELLED, follows__isnull=False)
    return Erasure.objects.exclude(cancelled_follow_up).exclude(id__in=command_previews())


def latest_cases() -> QuerySet[Erasure]:
    """A case that has ended gives its place to a later one of the same request. An open one never does."""
    same_request = Erasure.objects.filter(type=OuterRef("type"), reference=OuterRef("reference"))
    later = same_request.filter(created_at__gt=OuterRef("created_at")).exclude(state=State.CANCELLED)
    # Erasures of different texts can share a reference.
    later = later.filter(~Q(type=Erasure.Type.TEXT) | Q(follows=OuterRef("id")))
    later = later.exclude(id__in=command_previews())
    is_open = ~Q(state__in=Erasure.ENDED)
    is_unfinished = Q(id__in=leftovers.case_ids())
    is_replaced = ~is_open & (Exists(later.filter(is_open)) | (Exists(later) & ~is_unfinished))
    reappeared = Watch.objects.filter(reappeared_at__isnull=False).values("erasure_id")
    stands_alone = Q(type=Erasure.Type.TEXT, follows=None)
    is_back = Q(id__in=reappeared) | (~stands_alone & Q(Exists(same_request.filter(id__in=reappeared))))
    found = _counted().exclude(is_replaced).defer(*_IDENTIFYING)
    found = found.annotate(
        is_back=is_back, is_unfinished=is_unfinished, is_waiting=is_open | is_unfinished | is_back
    )
    return found.order_by(
        "-is_waiting",
        "-is_back",
        Case(When(is_waiting=True, then="due_on")).asc(nulls_last=True),
        Case(When(is_waiting=True, then="created_at")),
        F("updated_at").desc(),
        "id",
    )


def waiting() -> QuerySet[Erasure]:
    """The requests for which somebody still has something to do."""
    return latest_cases().filter(Q(is_waiting=True))


def entries(latest: Sequence[Any]) -> list[Entry]:
    """`latest` are from `latest_cases`."""
    ended = _counted().filter(state__in=Erasure.ENDED, reference__in={case.reference for case in latest})
    others = ended.exclude(id__in=[case.id for case in latest]).defer(*_IDENTIFYING).order_by("created_at")
    by_request: dict[tuple[str, str], list[Erasure]] = {}
    for case in others:
        by_request.setdefault((case.reference, case.type), []).append(case)
    found = []
    for case in latest:
        same = by_request.get((case.reference, case.type), [])
        earlier = [each for each in same if each.created_at < case.created_at]
        if not case.is_about_person:
            earlier = _followed_by(case, earlier)
        standing = standing_of(case, is_unfinished=case.is_unfinished, is_back=case.is_back)
        found.append(Entry(case, standing, [(each, standing_of(each)) for each in earlier]))
    return found


def _followed_by(case: Erasure, candidates: list[Erasure]) -> list[Erasure]:
    chain = [case]
    for candidate in reversed(candidates):
        if candidate.id == chain[0].follows_id:
            chain.insert(0, candidate)
    return chain[:-1]


def _all_entries(latest: QuerySet[Erasure]) -> Iterator[Entry]:
    for batch in batches(latest.iterator()):
        yield from entries(batch)


def records() -> Iterator[dict[str, Any]]:
    """The register for an auditor or a script, with `COLUMNS` as keys. It names nobody who made a request."""
    names: dict[str, str] = {}
    for entry in _all_entries(latest_cases()):
        case = entry.case
        first = entry.cases[0]
        officer = first.facts.get("officer") or first.actor
        if officer not in names:
            names[officer] = actors.name(officer)
        yield {
            "reference": case.reference,
            "type": case.type,
            "status": entry.standing.status,
            "received_on": _day(first.received_on),
            "due_on": _day(case.due_on),
            "overdue": bool(entry.days_late),
            "waits_for": entry.standing.waits_for or None,
            "opened_at": stamp(first.created_at),
            "handled_by": names[officer],
            "met_at": _met_at(entry.met_by),
            "id": case.id,
            "earlier_cases": [each.id for each, _ in entry.earlier],
        }


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _met_at(case: Erasure | None) -> str | None:
    if case is None:
        return None
    if case.receipt and "finished_at" in case.receipt:
        return str(case.receipt["finished_at"])
    return stamp(case.updated_at)


def alert_nearly_due() -> None:
    """Alerts once for each request and due date."""
    soon = waiting().filter(due_on__lte=timezone.localdate() + NEARLY_DUE)
    for entry in list(_all_entries(soon)):
        if entry.is_nearly_due:
            alerts.raise_alert(
                alerts.Kind.REQUEST_DUE,
                key=f"{entry.cases[0].id}:{entry.case.due_on}",
                link=entry.case.get_absolute_url(),
                list_link=reverse("erasures"),
            )
