"""Finding rows in the audit log. Nothing here counts or skips rows, so its size hardly matters."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any

from django.db.models import Max, QuerySet

from console import actors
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


def _walk(wanted: Filter, *, newest_first: bool, past: AuditEvent | None, batch: int) -> Iterator[AuditEvent]:
    """In order of time. No cursor stays open between batches."""
    if len(wanted.actions) > 1 and not (wanted.actor or wanted.store_id or wanted.reference):
        # The index has each action in order, but asked for several, a database sorts all their rows.
        parts = [replace(wanted, actions=[action]) for action in wanted.actions]
        walks = [_walk(part, newest_first=newest_first, past=past, batch=batch) for part in parts]
        yield from heapq.merge(*walks, key=lambda row: (row.at, row.id), reverse=newest_first)
        return
    while True:
        rows = list(_beyond(wanted, past, newest_first)[:batch])
        yield from rows
        if len(rows) < batch:
            return
        past = rows[-1]


def _beyond(wanted: Filter, past: AuditEvent | None, newest_first: bool) -> QuerySet[AuditEvent]:
    """Narrows the filter's own dates, as SQLite would use only the first of two bounds on one side."""
    order = ("-at", "-id") if newest_first else ("at", "id")
    if past is None:
        return wanted.rows().order_by(*order)
    if newest_first:
        until = past.at + timedelta(microseconds=1)
        rest = replace(wanted, until=min(until, wanted.until or until)).rows()
        return rest.exclude(at=past.at, id__gte=past.id).order_by(*order)
    return replace(wanted, since=past.at).rows().exclude(at=past.at, id__lte=past.id).order_by(*order)


def newest(wanted: Filter, *, before: AuditEvent | None, limit: int) -> list[AuditEvent]:
    """Leaves out each "started" row whose outcome has a row of its own."""
    found: list[AuditEvent] = []
    rows = _walk(wanted, newest_first=True, past=before, batch=2 * limit)
    while len(found) < limit and (batch := list(islice(rows, 2 * limit))):
        found += _without_finished_starts(batch)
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
    later = _beyond(Filter(row.actor, [row.action], row.store_id), row, newest_first=False)
    following = later.filter(target=row.target, plan_id=row.plan_id).first()
    return following is not None and following.outcome != STARTED


def records(wanted: Filter) -> Iterator[dict[str, Any]]:
    """Every row so far, oldest first, with the person's name."""
    last = AuditEvent.objects.aggregate(last=Max("id"))["last"] or 0
    name = cache(actors.name)
    for row in _walk(wanted, newest_first=False, past=None, batch=_EXPORT_BATCH):
        if row.id <= last:
            fields = {column: getattr(row, column) for column in COLUMNS}
            yield fields | {"at": row.at.isoformat(), "person": name(row.actor)}


def distinct(column: str, *, prefix: str = "") -> dict[str, int]:
    """Each value that starts so, and the id of its first row, by one index look-up a value."""
    found: dict[str, int] = {}
    rows = AuditEvent.objects.order_by(column, "at").values_list(column, "id")
    value = prefix
    while (row := rows.filter(**{f"{column}__gt": value}).first()) and row[0].startswith(prefix):
        value = row[0]
        found[value] = row[1]
    return found


def last_sign_ins(actors: Iterable[str]) -> dict[str, datetime]:
    rows = AuditEvent.objects.filter(action="sign_in", actor__in=list(actors))
    return dict(rows.values_list("actor").annotate(Max("at")))
