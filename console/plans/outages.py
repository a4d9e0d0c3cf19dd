"""How long approved work waits for the API to recover, and when it tries again."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone


def may_wait(since: datetime | None) -> bool:
    """`since` is when the trouble began, or None if it begins now."""
    return bool(_lasted(since) < settings.OUTAGE_WAIT_SECONDS)


def next_try(since: datetime | None) -> datetime:
    """The pause grows with the outage."""
    shortest, longest = settings.OUTAGE_PAUSE_SECONDS
    pause = min(longest, max(shortest, _lasted(since) / 2))
    return timezone.now() + timedelta(seconds=pause)


def _lasted(since: datetime | None) -> float:
    if since is None:
        return 0
    return (timezone.now() - since).total_seconds()
