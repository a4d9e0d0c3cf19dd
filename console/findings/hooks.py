"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console import worker
from console.findings import queries, scanning
from console.web import navigation
from console.worker import Phase


@navigation.badge("findings")
def open_values() -> QuerySet[Any, Any]:
    return queries.values(queries.undismissed())


@worker.job(Phase.ANALYSE, rest=1)
def scan(wait: float) -> bool:
    """In the background it goes a batch at a time, between rests. Asked to wait, it finishes."""
    if wait:
        scanning.finish()
    elif scanning.gentle_batch():
        return True
    scanning.drop_spent_flags()
    return False
