"""Finding rows in the audit log. Nothing here counts or skips rows, so its size hardly matters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import Max, QuerySet

from console import accounts
from console.models import AuditEvent

STARTED = "started"
COLUMNS = (
    *("id", "at", "actor", "action", "outcome", "detail", "reference", "request_id"),
    *("store_id", "memory_id", "version_id", "target", "plan_id", "step_id"),
)
_EXPORT_BATCH = 2000


@dataclass(frozen=True)
class Filter:
    actor: str = ""
    actions: Sequence[str] = ()
    store_id: str = ""
    reference: str = ""
    since: datetime | None = None
    until: datetime | None = None

    def rows(self) -> QuerySet[AuditEvent]:
        wanted = {
            "actor": self.actor,
            "action__in": self.actions,
            "store_id": self.store_id,
            "reference": self.reference,
            "at__gte": self.since,
            "at__lt": self.until,
        }
        return AuditEvent.objects.filter(**{name: value for name, value in wanted.items() if value})


def newest(wanted: Filter, *, before: AuditEvent | None, limit: int) -> list[AuditEvent]:
    """Leaves out each "started" row whose outcome has a row of its own."""
    found: list[AuditEvent] = []
    while len(found) < limit:
        rows = wanted.rows().order_by("-at", "-id")
        if before:
            rows = rows.filter(at__lte=before.at).exclude(at=before.at, id__gte=before.id)
        batch = list(rows[: 2 * limit])
        found += _without_finished_starts(batch)
        if len(batch) < 2 * limit:
            break
        before = batch[-1]
    return found[:limit]


def _without_finished_starts(rows: list[AuditEvent]) -> list[AuditEvent]:
    steps = [row.step_id for row in rows if row.outcome == STARTED and row.step_id]
    outcomes = AuditEvent.objects.filter(step_id__in=steps).exclude(outcome=STARTED)
    ended = set(outcomes.values_list("plan_id", "step_id"))

    def finished(row: AuditEvent) -> bool:
        return (row.plan_id, row.step_id) in ended if row.step_id else _outcome_comes_next(row)

    return [row for row in rows if row.outcome != STARTED or not finished(row)]


def _outcome_comes_next(row: AuditEvent) -> bool:
    """For work that is not a step, such as an export. A later try's outcome is not this one's."""
    alike = Filter(row.actor, [row.action], row.store_id, since=row.at).rows()
    later = alike.filter(target=row.target, plan_id=row.plan_id).exclude(at=row.at, id__lte=row.id)
    return later.order_by("at", "id").values_list("outcome", flat=True).first() not in (None, STARTED)


def records(wanted: Filter) -> Iterator[dict[str, Any]]:
    """Every row so far, oldest first, with the person's name. No cursor stays open between batches."""
    last = AuditEvent.objects.order_by("-id").values_list("id", flat=True).first() or 0
    rest = wanted.rows()
    while batch := list(rest.order_by("at", "id").values(*COLUMNS)[:_EXPORT_BATCH]):
        at, row_id = batch[-1]["at"], batch[-1]["id"]
        rest = replace(wanted, since=at).rows().exclude(at=at, id__lte=row_id)
        names = accounts.names({row["actor"] for row in batch})
        for row in batch:
            if row["id"] <= last:
                yield row | {"at": row["at"].isoformat(), "person": names.get(row["actor"], "")}


def distinct(column: str) -> dict[str, int]:
    """Each value and the id of its first row, by one index look-up a value."""
    found: dict[str, int] = {}
    rows = AuditEvent.objects.order_by(column, "at").values_list(column, "id")
    value = ""
    while row := rows.filter(**{f"{column}__gt": value}).first():
        value, found[row[0]] = row
    return found


def last_sign_ins(actors: Iterable[str]) -> dict[str, datetime]:
    rows = AuditEvent.objects.filter(action="sign_in", actor__in=list(actors))
    return dict(rows.values_list("actor").annotate(Max("at")))
