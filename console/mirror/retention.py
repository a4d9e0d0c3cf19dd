"""How far back the API keeps versions, going by those that it lists."""

import threading
from datetime import datetime, timedelta

from django.db.models import Case, QuerySet, When
from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.models import Store


def _promised_since() -> datetime:
    return timezone.now() - timedelta(days=RETENTION_DAYS)


def in_sync_order(stores: QuerySet[Store]) -> QuerySet[Store]:
    """Recent stores newest first, then the rest oldest first, as an old version vouches for later ones."""
    if_recent = Case(When(created_at__gte=_promised_since(), then="created_at"))
    return stores.order_by(if_recent.desc(nulls_last=True), "created_at")


class Retention:
    """The API is said to keep a live memory's head whatever its age, but no quick check can show that.

    A head is the last version to go, though. So where one version is still listed, so is every newer head.
    """

    def __init__(self) -> None:
        self._oldest_listed = timezone.now()
        self._lock = threading.Lock()

    def note_listed(self, created_at: datetime) -> None:
        with self._lock:
            self._oldest_listed = min(self._oldest_listed, created_at)

    def covers(self, store: Store) -> bool:
        """Whether the store's history is sure to name all its heads."""
        return store.created_at >= min(self._oldest_listed, _promised_since())
