"""What the inbox starts with, and what it left out."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from console.db.transactions import write_transaction
from console.mirror import timelines
from console.models import LookBack, Memory, Review, Store, Version, Workspace
from console.review import backlog, marks
from console.thread_pool import batches

LOOK_BACK = timedelta(days=10)
_MOST = 50
_MOST_PER_STORE = 25
_SAID_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Start:
    at: datetime
    # Changed in the days before, and not put in the inbox.
    left_out: int
    left_out_stores: int
    days: int = LOOK_BACK.days


def start() -> Start | None:
    """What the inbox says of its beginning, for its first month."""
    started = Workspace.get().started_at
    done = LookBack.objects.first()
    if not (started and done) or timezone.now() - started > _SAID_FOR:
        return None
    return Start(started, done.left_out or 0, done.left_out_stores or 0)


def is_due() -> bool:
    """Whether the changes from before the first sync have yet to be put in the inbox."""
    return not LookBack.objects.exists()


def look_back() -> None:
    """Once, after the first sync: puts a few changes from the days before it in the inbox.

    Busy stores are left out, as a handful of their many changes would be an arbitrary choice.
    """
    if LookBack.objects.exclude(left_out=None).exists():
        return
    workspace = Workspace.get()
    if not (workspace.started_at and workspace.listed_at):
        return
    if Store.objects.filter(history_synced=False, error="").exists():
        return
    per_store = _written_before().values("store_id").annotate(changed=Count("memory_id", distinct=True))
    quiet = per_store.filter(changed__lte=_MOST_PER_STORE).values("store_id")
    newest = _left_out().filter(store_id__in=quiet).order_by("-updated_at")
    chosen = list(newest.values_list("id", flat=True)[:_MOST])
    with write_transaction():
        if LookBack.objects.get_or_create(pk=1)[1]:
            _add(chosen)
        _count_left_out()


def add_left_out() -> int:
    """Puts the other changes of those days in the inbox too, and returns how many."""
    memory_ids = list(_left_out().values_list("id", flat=True))
    _add(memory_ids)
    _count_left_out()
    return len(memory_ids)


def _written_before() -> QuerySet[Version]:
    started = marks.started_at()
    return Version.objects.filter(created_at__gt=started - LOOK_BACK, created_at__lte=started)


def _left_out() -> QuerySet[Memory]:
    return Memory.objects.filter(id__in=_written_before().values("memory_id"), review=None)


def _count_left_out() -> None:
    counts = _left_out().aggregate(left_out=Count("id"), left_out_stores=Count("store_id", distinct=True))
    LookBack.objects.update(**counts)


def _add(memory_ids: Iterable[str]) -> None:
    since = marks.started_at() - LOOK_BACK
    for batch in batches(memory_ids, 100):
        with write_transaction():
            earlier = _versions_until(since, batch)
            memories = Memory.objects.filter(id__in=batch, review=None)
            Review.objects.bulk_create(marks.as_of(memory, since, earlier[memory.id]) for memory in memories)
            backlog.renew(batch)


def _versions_until(moment: datetime, memory_ids: Iterable[str]) -> dict[str, list[tuple[str, datetime]]]:
    """By memory id, its versions' ids and times, oldest first."""
    versions = Version.objects.filter(memory_id__in=memory_ids, created_at__lte=moment)
    ordered = timelines.in_order(versions, head_id=F("memory__head_id"))
    found = defaultdict(list)
    for memory_id, version_id, at in ordered.values_list("memory_id", "id", "created_at"):
        found[memory_id].append((version_id, at))
    return found
