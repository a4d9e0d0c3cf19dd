"""A held store's earlier names, descriptions and metadata. The API keeps no history of them."""

from django.db.models import QuerySet

from console.holds import coverage
from console.mirror import purge
from console.models import EarlierDetails, HeldPlace, Hold, Store


def keep(store: Store) -> None:
    """Is given the store as it was before a change."""
    if _held_stores(coverage.places()).filter(store_id=store.id).exists():
        EarlierDetails.objects.create(
            store_id=store.id, name=store.name, description=store.description, metadata=store.metadata
        )


def under(hold: Hold) -> QuerySet[EarlierDetails]:
    return EarlierDetails.objects.filter(store_id__in=_held_stores(hold.places.all())).order_by("id")


def only_under(hold: Hold) -> QuerySet[EarlierDetails]:
    return under(hold).exclude(store_id__in=_held_stores(coverage.places().exclude(hold=hold)))


def drop(found: QuerySet[EarlierDetails]) -> None:
    deleted, _ = found.delete()
    if deleted:
        purge.owe_scrub()


def drop_with_store(store_id: str) -> None:
    drop(EarlierDetails.objects.filter(store_id=store_id))


def _held_stores(places: QuerySet[HeldPlace]) -> QuerySet[HeldPlace, str]:
    return places.filter(memory_id="").values_list("store_id", flat=True)
