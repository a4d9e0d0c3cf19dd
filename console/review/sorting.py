"""Assesses the changes that wait to be sorted."""

import time
from collections.abc import Collection

from console.db.transactions import write_transaction
from console.foreground import giving_way
from console.mirror.texts import first_that_fit
from console.models import Change
from console.review import assessment, backlog, hints, histories, ranking

_BATCH = 100
_CATCH_UP_SECONDS = 1


def sort_batch(*, among: Collection[str] | None = None) -> bool:
    """Sorts the newest few, so that a fresh write never waits behind a backlog. False if none waited.

    `among` limits it to those memories.
    """
    backlog.follow_rules()
    basis = backlog.basis()
    newest = Change.objects.filter(waiting=True).order_by("-rank")
    if among is not None:
        newest = newest.filter(memory_id__in=among)
    rows = newest.values_list("id", "memory_id", "memory__size")[:_BATCH]
    waiting = dict(first_that_fit(((key, memory_id), size) for key, memory_id, size in rows))
    if not waiting:
        return False
    known = histories.load(list(waiting.values()), shared_store_ids=basis.shared_store_ids)
    store_ids = {history.memory.store_id for history in known.each}
    sessions = backlog.sessions_by_store(store_ids.intersection(basis.shared_store_ids))
    recent = hints.RecentWriting()
    changes = [
        assessment.assess(history, known, recent, shared_by=sessions.get(history.memory.store_id, 0))
        for history in giving_way(known.each)
    ]
    with write_transaction():
        now = backlog.basis()
        if (now.findings_stamp, now.shared_store_ids) != (basis.findings_stamp, basis.shared_store_ids):
            return True
        # A write or a redaction since has replaced the row, and what was worked out for it is dropped.
        unchanged = Change.objects.filter(id__in=list(waiting))
        memory_ids = set(unchanged.values_list("memory_id", flat=True))
        unchanged.delete()
        Change.objects.bulk_create(change for change in changes if change.memory_id in memory_ids)
        ranking.settle()
    return True


def finish() -> None:
    while sort_batch():
        pass


def catch_up(*, among: Collection[str] | None = None) -> None:
    """Sorts for about a second, for a person who waits for the result. The worker does the rest."""
    until = time.monotonic() + _CATCH_UP_SECONDS
    while sort_batch(among=among) and time.monotonic() < until:
        pass
