"""How much of the workspace the mirror holds, and how fresh it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q

from console.models import Store, Workspace

MISSING = Q(heads_synced=False) | Q(history_synced=False) | ~Q(error="")
_NAMED = 20


@dataclass(frozen=True)
class Coverage:
    total: int
    archived: int
    missing_count: int
    # The first few of the stores that are unfinished or failing.
    missing: list[Store]
    oldest: datetime | None
    list_error: str

    @property
    def covered(self) -> int:
        return self.total - self.missing_count

    @property
    def unnamed(self) -> int:
        return self.missing_count - len(self.missing)

    @property
    def complete(self) -> bool:
        return not self.missing_count and not self.list_error


def of(store_ids: Sequence[str] = ()) -> Coverage:
    stores = Store.objects.filter(id__in=store_ids) if store_ids else Store.objects.all()
    figures = stores.aggregate(
        total=Count("*"),
        archived=Count("archived_at"),
        missing_count=Count("id", filter=MISSING),
        oldest=Min("caught_up_at"),
    )
    workspace = Workspace.get()
    list_error = workspace.list_error or (
        "" if workspace.listed_at else "The stores have not been listed yet."
    )
    return Coverage(
        **figures,
        missing=list(stores.filter(MISSING).order_by("name")[:_NAMED]) if figures["missing_count"] else [],
        list_error="" if store_ids else list_error,
    )
