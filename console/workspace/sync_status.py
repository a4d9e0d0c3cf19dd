"""How far the first sync is, and about how long it has to go."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from console.api.limits import FULL_PAGE_SIZE
from console.models import Store, Window

# What is left of a history is never guessed at more than so many times what has been read.
_LARGEST_GUESS = 20
_MOST_READINGS = 32
# The share of the read budget that a sync gets, and the speed beyond which the budget is not what limits it.
_USABLE_SHARE = 0.9
_MOST_CALLS_PER_MINUTE = 6000


@dataclass(frozen=True)
class Reading:
    """A store whose history is being read."""

    store: Store
    versions: int
    versions_left: int


def readings() -> list[Reading]:
    under_way = Store.objects.filter(history_synced=False, cursor__isnull=False)
    return [_reading(store) for store in under_way[:_MOST_READINGS]]


def _reading(store: Store) -> Reading:
    assert store.cursor
    unread = timedelta()
    for window in Window.objects.filter(store_id=store.id):
        unread += (window.until or store.cursor) - (window.since or store.created_at)
    covered = store.cursor - store.created_at - unread

    read = store.versions.filter(listed=True).count()
    left = store.versions.filter(listed=False).count()
    if covered > timedelta():
        # As if the rest of the history were as dense as the part that was read.
        left = max(left, round(read * min(unread / covered, _LARGEST_GUESS)))
    return Reading(store, read, left)


def time_left(under_way: list[Reading]) -> timedelta:
    waiting = Store.objects.filter(cursor=None).count()
    calls = waiting + sum(reading.versions_left for reading in under_way) / FULL_PAGE_SIZE
    per_minute = min(settings.CONSOLE_READS_PER_MINUTE * _USABLE_SHARE, _MOST_CALLS_PER_MINUTE)
    return timedelta(minutes=calls / per_minute)


def place_of_copy() -> str:
    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        return str(database["NAME"])
    return f"the PostgreSQL database {database['NAME']} on {database.get('HOST') or 'this machine'}"
