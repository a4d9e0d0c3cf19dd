"""How much of the workspace the mirror holds, and how fresh it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q

from console import breaker
from console.api.errors import Down
from console.mirror import authors, sessions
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
    # Why no store can be trusted to be up to date: an outage, or a failure to list them.
    list_error: str
    # A filter by agent misses the writes of sessions that have not been read yet.
    names_loading: bool

    @property
    def covered(self) -> int:
        return self.total - self.missing_count

    @property
    def unnamed(self) -> int:
        return self.missing_count - len(self.missing)

    @property
    def complete(self) -> bool:
        return not (self.missing_count or self.list_error or self.names_loading)


def of(store_ids: Sequence[str] = (), *, author: str = "") -> Coverage:
    """For these stores, or all. `author` is the value of the page's author filter, if it has one."""
    stores = Store.objects.all()
    if store_ids:
        stores = stores.filter(id__in=store_ids)
    figures = stores.aggregate(
        total=Count("*"),
        archived=Count("archived_at"),
        missing_count=Count("id", filter=MISSING),
        oldest=Min("caught_up_at"),
    )
    missing = []
    if figures["missing_count"]:
        missing = list(stores.filter(MISSING).order_by("name")[:_NAMED])
    return Coverage(
        **figures,
        missing=missing,
        list_error=_general_problem(scoped=bool(store_ids), oldest=figures["oldest"]),
        names_loading=author.startswith(authors.AGENT_PREFIX) and sessions.has_unknown_authors(store_ids),
    )


def workspace_problem() -> str:
    """Why no store can be trusted to be up to date, if that is so. Unlike `of`, it counts nothing."""
    return _general_problem(scoped=False, oldest=None)


def _general_problem(*, scoped: bool, oldest: datetime | None) -> str:
    if breaker.is_down():
        return str(Down())
    workspace = Workspace.get()
    if scoped:
        # Named stores do not need the list, but its failure counts until they have been read again.
        failed_since = oldest and workspace.list_failed_at and oldest < workspace.list_failed_at
        return workspace.list_error if failed_since else ""
    if not workspace.list_error and not workspace.listed_at:
        return "The stores have not been listed yet."
    return workspace.list_error
