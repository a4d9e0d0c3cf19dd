"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console import worker
from console.mirror import ingest, purge, scrub
from console.models import Change
from console.review import backlog, dreams, first_inbox, sorting
from console.web import navigation
from console.worker import Phase

ingest.on_change(backlog.renew)
ingest.on_new_details(backlog.follow_details)
purge.on_redaction(backlog.forget_redacted)
scrub.before_rewrite(backlog.forget_expired)


@navigation.badge("review")
def to_look_at() -> QuerySet[Any, Any]:
    return Change.objects.filter(section=Change.Section.ALONE).values("id")


@worker.job(Phase.SYNC, rest=15)
def follow_dreams(wait: float) -> bool:
    dreams.follow()
    return False


@worker.job(Phase.ANALYSE, rest=10)
def follow_workspace(wait: float) -> bool:
    backlog.follow_sync()
    backlog.follow_sessions()
    return False


@worker.job(Phase.ANALYSE, rest=1)
def sort(wait: float) -> bool:
    """In the background it goes a batch at a time, between rests. Asked to wait, it finishes."""
    first_inbox.look_back()
    if not wait:
        return sorting.sort_batch()
    sorting.finish()
    return False
