"""Finds out which new stores a dream made. Neither a store nor its versions say so."""

from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, Q

from console import budget
from console.api.errors import ApiError, Passing
from console.api.records import Dream
from console.budget import Priority
from console.db.transactions import write_transaction
from console.models import Change, DreamOutput, Sorting, Store
from console.review import backlog, first_inbox, marks

_LONGEST_DREAM = timedelta(days=2)


def follow() -> None:
    """Asks the API only when a new store has several memories and is in the inbox, or a dream is running."""
    known_until = backlog.basis().dreams_known_until
    in_inbox = Store.objects.filter(Exists(Change.objects.filter(store=OuterRef("id"))), memory_count__gt=1)
    newest = in_inbox.aggregate(at=Max("created_at"))["at"]
    if newest is None or (known_until and newest <= known_until):
        return
    try:
        dreams = _recent_dreams()
    except Passing:
        return
    except ApiError:
        # Not every organisation has dreams.
        dreams = []
    stores = Store.objects.in_bulk([dream.output_store_id for dream in dreams])
    with write_transaction():
        for dream in dreams:
            if dream.output_store_id in stores and dream.output_store_id != dream.input_store_id:
                _keep(dream)
        if all(dream.ended for dream in dreams):
            Sorting.objects.update_or_create(pk=1, defaults={"dreams_known_until": newest})


def _recent_dreams() -> list[Dream]:
    since = marks.started_at() - first_inbox.LOOK_BACK - _LONGEST_DREAM
    pages = budget.get_client(Priority.IDLE).dreams(include_archived=True)
    return [dream for page in pages for dream in page.items if dream.created_at > since]


def _keep(dream: Dream) -> None:
    facts = {"dream_id": dream.id, "input_store_id": dream.input_store_id, "ended_at": dream.ended_at}
    if not DreamOutput.objects.filter(store_id=dream.output_store_id, **facts).exists():
        DreamOutput.objects.update_or_create(store_id=dream.output_store_id, defaults=facts)
        backlog.renew_where(Q(store_id=dream.output_store_id))
