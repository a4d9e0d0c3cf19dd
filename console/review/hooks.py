"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console import worker
from console.review import inbox, marks
from console.web import navigation
from console.worker import Phase


@navigation.badge("review")
def unreviewed() -> QuerySet[Any, Any]:
    return inbox.pending().values("id")


@worker.job(Phase.ANALYSE, rest=1)
def look_back(wait: float) -> bool:
    marks.look_back()
    return False
