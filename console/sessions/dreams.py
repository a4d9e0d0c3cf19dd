"""Reading dreams. They come from the API each time, and are never mirrored."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from console import budget
from console.api import limits
from console.api.client import items
from console.api.errors import Forbidden, NotFound, Refused
from console.api.records import Dream
from console.mirror import live, sessions, sync
from console.models import Session, Store
from console.plans.actions.agents import NO_DREAMS
from console.plans.draft import Invalid
from console.thread_pool import parallel

_OTHER_SESSIONS = 50


def newest(count: int) -> list[Dream]:
    """Raises `Invalid` if the organisation has no access to dreams."""
    try:
        return list(islice(items(budget.get_client().dreams()), count))
    # The API does not say which of these it answers for a preview that the organisation lacks.
    except (Forbidden, NotFound, Refused):
        raise Invalid(NO_DREAMS) from None


def read(dream_id: str) -> Dream | None:
    try:
        return budget.get_client().dream(dream_id)
    except NotFound:
        return None
    except Forbidden:
        raise Invalid(NO_DREAMS) from None


def output_store(dream: Dream) -> Store | None:
    """Mirrors the new store now, rather than when the list of stores is next read."""
    if not dream.output_store_id:
        return None
    mirrored = Store.objects.filter(id=dream.output_store_id)
    if dream.ended_at and not mirrored.filter(caught_up_at__gte=dream.ended_at).exists():
        sync.run([dream.output_store_id])
        return mirrored.first()
    return mirrored.first() or live.store(dream.output_store_id)


@dataclass(frozen=True)
class Candidates:
    """The newest sessions that had the store attached, and the newest that did not."""

    own: list[Session]
    others: list[Session]


def candidates(store_id: str) -> Candidates:
    """One more call, in the same round trip, shows whether dreams are allowed."""
    api = budget.get_client()
    jobs: list[Callable[[], list[Any]]] = [
        lambda: list(islice(items(api.sessions(store_id=store_id)), limits.DREAM_SESSIONS)),
        lambda: list(islice(items(api.sessions()), _OTHER_SESSIONS)),
        lambda: newest(1),
    ]
    own, recent, _ = parallel(lambda job: job(), jobs)
    listed = [*own, *recent]
    sessions.keep(listed)
    own_ids = {session.id for session in own}
    # From the mirror, which withholds the titles that an erasure matched.
    rows = Session.objects.filter(id__in=[session.id for session in listed]).order_by("-created_at")
    return Candidates(
        own=[session for session in rows if session.id in own_ids],
        others=[session for session in rows if session.id not in own_ids],
    )
