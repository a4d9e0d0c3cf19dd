"""Finding rows in the audit log. Nothing here counts or skips rows, so its size hardly matters."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any

from django.db.models import Max, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import In

from console import actors, audit_log
from console.audit.pairing import Pairing
from console.models import AuditEvent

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
    memory_id: str = ""
    with_shown: bool = True

    @property
    def is_narrow(self) -> bool:
        """Whether it names something that has few rows."""
        return bool(self.memory_id or self.reference)

    def rows(self) -> QuerySet[AuditEvent]:
        rows = AuditEvent.objects.filter(
            **_given(
                memory_id=self.memory_id, reference=self.reference, at__gte=self.since, at__lt=self.until
            )
        )
        broad = {"actor": [self.actor], "store_id": [self.store_id], "action": self.actions}
        for column, values in broad.items():
            if not any(values):
                continue
            if self.is_narrow:
                # The cast keeps SQLite from choosing this column's index.
                rows = rows.filter(In(Cast(column, TextField()), values))
            else:
                rows = rows.filter(**{f"{column}__in": values})
        if not self.with_shown:
            rows = rows.exclude(action=audit_log.SHOWN)
        return rows


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _walk(wanted: Filter, *, newest_first: bool, past: AuditEvent | None, batch: int) -> Iterator[AuditEvent]:
    """In order of time. No cursor stays open between batches."""
    if len(wanted.actions) > 1 and not wanted.is_narrow:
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
    order = ("at", "id")
    if newest_first:
        order = ("-at", "-id")
    if past is None:
        return wanted.rows().order_by(*order)
    if newest_first:
        until = past.at + timedelta(microseconds=1)
        rest = replace(wanted, until=min(until, wanted.until or until)).rows()
        return rest.exclude(at=past.at, id__gte=past.id).order_by(*order)
    return replace(wanted, since=past.at).rows().exclude(at=past.at, id__lte=past.id).order_by(*order)


def newest(wanted: Filter, *, before: AuditEvent | None, limit: int) -> list[AuditEvent]:
    """Leaves out each "started" row whose outcome has a row of its own."""
    # One search adds up to a page of them, so they are listed only when asked for.
    wanted = replace(wanted, with_shown=bool(wanted.memory_id or wanted.actions))
    found: list[AuditEvent] = []
    rows = _walk(wanted, newest_first=True, past=before, batch=2 * limit)
    pairing = Pairing()
    while len(found) < limit:
        batch = list(islice(rows, 2 * limit))
        if not batch:
            break
        found += pairing.without_answered_starts(batch)
    return found[:limit]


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
    while True:
        row = rows.filter(**{f"{column}__gt": value}).first()
        if row is None or not row[0].startswith(prefix):
            return found
        value, first_id = row
        found[value] = first_id


def last_sign_ins(actors: Iterable[str]) -> dict[str, datetime]:
    rows = AuditEvent.objects.filter(action="sign_in", actor__in=list(actors))
    return dict(rows.values_list("actor").annotate(Max("at")))
