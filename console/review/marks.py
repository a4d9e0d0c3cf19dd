"""Records how far the team has reviewed each memory."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db.models import Count

from console import audit_log
from console.db.transactions import write_transaction
from console.mirror import timelines
from console.models import LookBack, Memory, Review, Store, Version, Workspace

# Stands for a deletion, whose own version may not be listed yet. Nothing can follow it.
DELETION = "deleted"

LOOK_BACK = timedelta(days=10)
LOOK_BACK_MOST = 50
LOOK_BACK_MOST_PER_STORE = 25


def state_of(memory: Memory) -> str:
    """What `accept` takes to mean the memory as it is now."""
    if memory.deleted_at:
        return DELETION
    return memory.head_id or ""


def accept(shown: Mapping[str, str], *, by: str) -> list[str]:
    """Marks each memory as reviewed up to the state that was shown, and returns the ids that moved."""
    with write_transaction():
        memories = Memory.objects.filter(id__in=list(shown))
        moved = [memory for memory in memories if _advance(memory, shown[memory.id])]
    for memory in moved:
        version_id = "" if shown[memory.id] == DELETION else shown[memory.id]
        audit_log.record(
            by,
            "review",
            outcome="accepted",
            store_id=memory.store_id,
            memory_id=memory.id,
            version_id=version_id,
        )
    return [memory.id for memory in moved]


def _advance(memory: Memory, state: str) -> bool:
    if state == DELETION:
        at = memory.deleted_at
    else:
        at = memory.versions.filter(id=state).values_list("created_at", flat=True).first()
    review = position(memory)
    # A page that has been open for a while must not take back someone's later review.
    if at is None or review.deletion_seen or review.version_id == state:
        return False
    if at < review.through and state != state_of(memory):
        return False
    review.earlier_version_id = review.version_id
    review.earlier_through = review.through
    review.version_id = state
    review.through = at
    review.deletion_seen = state == DELETION
    review.save()
    return True


def reopen(memory: Memory, state: str, *, by: str) -> bool:
    """Takes back the acceptance of that state, unless a later one has followed."""
    with write_transaction():
        review = Review.objects.filter(memory=memory, version_id=state).first()
        if review is None or review.earlier_through is None:
            return False
        Review(memory=memory, version_id=review.earlier_version_id, through=review.earlier_through).save()
    audit_log.record(by, "review", outcome="reopened", store_id=memory.store_id, memory_id=memory.id)
    return True


def started_at() -> datetime:
    started = Workspace.get().started_at
    assert started, "There are no memories before the copy is started"
    return started


def position(memory: Memory) -> Review:
    """The memory's review, or an unsaved one for when the copy was started."""
    return Review.objects.filter(memory=memory).first() or _as_of(memory, started_at())


def _as_of(memory: Memory, moment: datetime) -> Review:
    versions = timelines.ordered(memory).filter(created_at__lte=moment)
    if memory.expired_until:
        # An older version must not stand in for one that expired.
        versions = versions.filter(created_at__gt=memory.expired_until)
    version_id = versions.values_list("id", flat=True).last()
    return Review(memory=memory, version_id=version_id or "", through=moment)


def look_back() -> None:
    """Once, after the first sync: puts a few changes from the days before it in the inbox.

    Busy stores are left out, as a handful of their many changes would be an arbitrary choice.
    """
    workspace = Workspace.get()
    if not (workspace.started_at and workspace.listed_at) or LookBack.objects.exists():
        return
    if Store.objects.filter(history_synced=False, error="").exists():
        return
    since = workspace.started_at - LOOK_BACK
    written = Version.objects.filter(created_at__gt=since, created_at__lte=workspace.started_at)
    per_store = written.values("store_id").annotate(changed=Count("memory_id", distinct=True))
    quiet = per_store.filter(changed__lte=LOOK_BACK_MOST_PER_STORE).values("store_id")
    recent = Memory.objects.filter(id__in=written.filter(store_id__in=quiet).values("memory_id"))
    chosen = list(recent.order_by("-updated_at").values_list("id", flat=True)[:LOOK_BACK_MOST])
    with write_transaction():
        if LookBack.objects.get_or_create(pk=1)[1]:
            unreviewed = Memory.objects.filter(id__in=chosen, review=None)
            Review.objects.bulk_create([_as_of(memory, since) for memory in unreviewed])
