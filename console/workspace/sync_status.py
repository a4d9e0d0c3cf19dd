"""How far the first sync is, and about how long it has to go."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from console.api.limits import FULL_PAGE_SIZE
from console.models import Store, Window

_LEAST_CALLS_PER_STORE = 2
_LARGEST_GUESS = 20


@dataclass(frozen=True)
class Reading:
    """A store whose history is being read."""

    store: Store
    versions: int
    versions_left: int


def readings() -> list[Reading]:
    found = []
    for store in Store.objects.filter(history_synced=False, cursor__isnull=False)[:32]:
        assert store.cursor
        read = store.versions.filter(listed=True).count()
        windows = Window.objects.filter(store_id=store.id)
        unread = sum(
            ((w.until or store.cursor) - (w.since or store.created_at) for w in windows), timedelta()
        )
        covered = store.cursor - store.created_at - unread
        # As if the rest of the history were as dense as the part that was read.
        ratio = min(unread / covered, _LARGEST_GUESS) if covered > timedelta() else 0
        found.append(
            Reading(store, read, max(round(read * ratio), store.versions.filter(listed=False).count()))
        )
    return found


def time_left(under_way: list[Reading]) -> timedelta:
    waiting = Store.objects.filter(cursor=None).count()
    calls = waiting * _LEAST_CALLS_PER_STORE + sum(r.versions_left for r in under_way) / FULL_PAGE_SIZE
    return timedelta(minutes=calls / min(settings.CONSOLE_READS_PER_MINUTE * 0.9, 6000))


def place_of_copy() -> str:
    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        return str(database["NAME"])
    return f"the PostgreSQL database {database['NAME']} on {database.get('HOST') or 'this machine'}"
