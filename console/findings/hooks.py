"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console import worker
from console.findings import queries, scanning
from console.mirror import scrub
from console.web import navigation
from console.worker import Phase

scrub.before_rewrite(scanning.forget_purged_values)


@navigation.badge("findings")
def open_values() -> QuerySet[Any, Any]:
    return queries.distinct_values(queries.undismissed())


@worker.job(Phase.ANALYSE, rest=1)
def scan(wait: float) -> bool:
    """In the background it goes a batch at a time, between rests. Asked to wait, it finishes."""
    if not wait:
        return scanning.scan_gently()
    scanning.finish()
    return False
