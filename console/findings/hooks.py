"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console import worker
from console.findings import judging, queries, removal, rules, scanning, telling
from console.mirror import ingest, purge, schedule, scrub
from console.web import navigation
from console.worker import Phase

scrub.before_rewrite(scanning.forget_purged_values)
scrub.before_rewrite(judging.note_purges)
ingest.on_arrival(judging.note_arrivals)
purge.on_erasure(rules.forget_erased)


@navigation.badge("findings")
def open_values() -> QuerySet[Any, Any]:
    return queries.distinct_values(queries.undismissed())


@worker.job(Phase.ANALYSE, rest=1)
def scan(wait: float) -> bool:
    """In the background it goes a batch at a time, between rests. Asked to wait, it finishes."""
    if not wait:
        return bool(scanning.scan_batch() + judging.judge_stale())
    scanning.finish()
    return False


@worker.job(Phase.ANALYSE, rest=2)
def remove(wait: float) -> bool:
    return removal.remove_due(patient=not wait)


@worker.job(Phase.ANALYSE, rest=5)
def summarise(wait: float) -> bool:
    """What a first sync, a rescan or a new rule brings to light is told once that has ended."""
    if telling.has_summary() and not schedule.is_first_sync_under_way() and not scanning.is_behind():
        telling.summarise()
    return False
