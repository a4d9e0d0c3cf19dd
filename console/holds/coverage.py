"""What the holds that are in force cover."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from console.models import Attachment, HeldPlace, Hold, Version


def places() -> QuerySet[HeldPlace]:
    return HeldPlace.objects.filter(hold__released_at=None)


def versions_in(held: QuerySet[HeldPlace]) -> Q:
    """A filter for the versions in these places."""
    whole_stores = held.filter(memory_id="").values("store_id")
    return Q(store_id__in=whole_stores) | Q(memory_id__in=held.values("memory_id"))


class Held:
    """The holds as one query found them. Its methods give their references, sorted."""

    def __init__(self, rows: Iterable[tuple[str, str, str]]) -> None:
        self._by_place: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._by_store: dict[str, set[str]] = defaultdict(set)
        for store_id, memory_id, reference in rows:
            self._by_place[store_id, memory_id].add(reference)
            self._by_store[store_id].add(reference)

    def on(self, store_id: str, memory_id: str = "") -> list[str]:
        """The holds on the whole store, and on this memory if one is given."""
        on_store = self._by_place.get((store_id, ""), set())
        return sorted(on_store.union(self._by_place.get((store_id, memory_id), ())))

    def within(self, store_id: str) -> list[str]:
        """The holds on the store or on any memory in it. Any of them bars deleting the store."""
        return sorted(self._by_store.get(store_id, ()))


def current() -> Held:
    return Held(places().values_list("store_id", "memory_id", "hold__reference"))


def in_store(store_id: str) -> Held:
    """The same for one store, at a cost that does not grow with the others."""
    return Held(places().filter(store_id=store_id).values_list("store_id", "memory_id", "hold__reference"))


def on_session(session_id: str) -> list[str]:
    """The holds that bar deleting a session, as its transcript says how held text came about."""
    attached = Attachment.objects.filter(session_id=session_id).values("store_id")
    written = Version.objects.filter(actor_id=session_id)
    whole_stores = Q(memory_id="") & (Q(store_id__in=attached) | Q(store_id__in=written.values("store_id")))
    held = places().filter(whole_stores | Q(memory_id__in=written.values("memory_id")))
    return sorted(set(held.values_list("hold__reference", flat=True)))


def references() -> set[str]:
    return set(Hold.objects.filter(released_at=None).values_list("reference", flat=True))


def named(references: list[str]) -> str:
    noun = "legal hold" if len(references) == 1 else "legal holds"
    return f"{noun} {', '.join(references)}"
