"""The counts in the navigation's badges, which features register."""

from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet

Rows = Callable[[], QuerySet[Any, Any]]

_CACHE_KEY = "section-counts"
_CACHE_SECONDS = 15
_MOST = 99
_badges: dict[str, Rows] = {}


def badge(name: str) -> Callable[[Rows], Rows]:
    """Registers a function that gives the rows to count. Templates read `section_counts.NAME`."""

    def register(rows: Rows) -> Rows:
        _badges[name] = rows
        return rows

    return register


def counts() -> dict[str, str]:
    """Counting stops at the limit, and the answer serves many pages."""
    labels: dict[str, str] | None = cache.get(_CACHE_KEY)
    if labels is None:
        labels = {name: _label(rows()) for name, rows in _badges.items()}
        cache.set(_CACHE_KEY, labels, _CACHE_SECONDS)
    return labels


def recount() -> None:
    cache.delete(_CACHE_KEY)


def _label(rows: QuerySet[Any, Any]) -> str:
    count = len(rows[: _MOST + 1])
    if count > _MOST:
        return f"{_MOST}+"
    return str(count or "")
