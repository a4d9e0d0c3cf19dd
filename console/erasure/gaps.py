"""Tells from a receipt or a check where its case could not search."""

from collections.abc import Sequence

from django.db.models import QuerySet

from console.erasure.reading import SESSIONS_UNREAD
from console.erasure.results import Result
from console.models import Version

PURGE_UNFINISHED = "The console's own files could not be rewritten yet, so they may still hold traces."
OVERLOOKED = (
    "The earlier erasure could not search everywhere. Something that it looked for is still there, "
    "and what was given now does not match it."
)


def has_gap(result: Result) -> bool:
    return bool(result["unread_stores"] or set(result["problems"]) - {PURGE_UNFINISHED})


def unsearched(results: Sequence[Result]) -> QuerySet[Version]:
    """Those of the unread stores, or all after a problem that could be about any store."""
    of_no_store = (PURGE_UNFINISHED, OVERLOOKED, SESSIONS_UNREAD)
    if any(not problem.startswith(of_no_store) for result in results for problem in result["problems"]):
        return Version.objects.all()
    store_ids = {item["store_id"] for result in results for item in result["unread_stores"]}
    return Version.objects.filter(store_id__in=store_ids)
