"""The counts in the navigation's badges, which features register."""

from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet

Rows = Callable[[], QuerySet[Any, Any]]

_CACHE_PREFIX = "badge:"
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
    return {name: _remembered_label(name) for name in _badges}


def recount(*names: str) -> None:
    """These badges, or all of them."""
    cache.delete_many([_CACHE_PREFIX + name for name in names or _badges])


def _remembered_label(name: str) -> str:
    label: str | None = cache.get(_CACHE_PREFIX + name)
    if label is None:
        label = _label(_badges[name]())
        cache.set(_CACHE_PREFIX + name, label, _CACHE_SECONDS)
    return label


def _label(rows: QuerySet[Any, Any]) -> str:
    count = len(rows[: _MOST + 1])
    if count > _MOST:
        return f"{_MOST}+"
    return str(count or "")
