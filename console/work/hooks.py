"""What this feature registers with the core."""

from typing import Any

from django.db.models import QuerySet

from console.plans import unfinished
from console.web import navigation


@navigation.badge("work")
def unfinished_work() -> QuerySet[Any, Any]:
    return unfinished.plans().values("id")
