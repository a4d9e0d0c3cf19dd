"""Records how far the team has reviewed each memory."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from django.db.models import F, QuerySet

from console.db.transactions import write_transaction
from console.mirror import timelines
from console.models import AuditEvent, Change, Memory, Review, Workspace
from console.review import backlog
from console.thread_pool import batches

# Stands for a deletion, whose own version may not be listed yet. Nothing can follow it.
DELETION = "deleted"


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
        backlog.renew(memory.id for memory in moved)
    _audit(by, "accepted", [(memory.store_id, memory.id, shown[memory.id]) for memory in moved])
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
    review.acceptance = ""
    review.save()
    return True


def reopen(memory: Memory, state: str, *, by: str) -> bool:
    """Takes back the acceptance of that state, unless a later one has followed."""
    with write_transaction():
        review = Review.objects.filter(memory=memory, version_id=state).first()
        if review is None or review.earlier_through is None:
            return False
        Review(memory=memory, version_id=review.earlier_version_id, through=review.earlier_through).save()
        backlog.renew([memory.id])
    _audit(by, "reopened", [(memory.store_id, memory.id, "")])
    return True


def accept_changes(changes: QuerySet[Change], *, acceptance: str, by: str) -> int:
    """Accepts each of these sorted changes up to the state that was assessed. Returns how many."""
    accepted = 0
    for ids in batches(list(changes.values_list("id", flat=True))):
        with write_transaction():
            # A row that has been outdated meanwhile is gone, and its successor has another id.
            rows = list(Change.objects.filter(id__in=ids, waiting=False))
            Review.objects.filter(memory_id__in=[row.memory_id for row in rows]).delete()
            Review.objects.bulk_create(_review_of(row, acceptance) for row in rows)
            backlog.renew(row.memory_id for row in rows)
        _audit(by, "accepted", [(row.store_id, row.memory_id, row.state) for row in rows], acceptance)
        accepted += len(rows)
    return accepted


def _review_of(change: Change, acceptance: str) -> Review:
    assert change.state_at, "A sorted change has its time"
    return Review(
        memory_id=change.memory_id,
        version_id=change.state,
        through=change.state_at,
        deletion_seen=change.state == DELETION,
        earlier_version_id=change.base_id,
        earlier_through=change.since,
        acceptance=acceptance,
    )


def reopen_all(acceptance: str, *, by: str) -> int:
    """Takes back what was accepted together, except where a later review has followed. Returns how many."""
    together = Review.objects.filter(acceptance=acceptance).exclude(acceptance="")
    reopened = 0
    for memory_ids in batches(list(together.values_list("memory_id", flat=True))):
        with write_transaction():
            reviews = together.filter(memory_id__in=memory_ids)
            places = list(reviews.values_list("memory__store_id", "memory_id"))
            reviews.update(
                version_id=F("earlier_version_id"),
                through=F("earlier_through"),
                deletion_seen=False,
                earlier_version_id="",
                earlier_through=None,
                acceptance="",
            )
            backlog.renew(memory_ids)
        _audit(by, "reopened", [(store_id, memory_id, "") for store_id, memory_id in places], acceptance)
        reopened += len(places)
    return reopened


def _audit(by: str, outcome: str, states: Sequence[tuple[str, str, str]], acceptance: str = "") -> None:
    """Records each store id, memory id and state."""
    AuditEvent.objects.bulk_create(
        AuditEvent(
            actor=by,
            action="review",
            outcome=outcome,
            store_id=store_id,
            memory_id=memory_id,
            version_id="" if state == DELETION else state,
            detail="with others" if acceptance else "",
        )
        for store_id, memory_id, state in states
    )


def started_at() -> datetime:
    started = Workspace.get().started_at
    assert started, "There are no memories before the copy is started"
    return started


def position(memory: Memory) -> Review:
    """The memory's review, or an unsaved one for when the copy was started."""
    review = Review.objects.filter(memory=memory).first()
    if review:
        return review
    started = started_at()
    latest = timelines.ordered(memory).filter(created_at__lte=started).reverse()
    return as_of(memory, started, latest.values_list("id", "created_at")[:1])


def as_of(memory: Memory, moment: datetime, versions: Iterable[tuple[str, datetime]]) -> Review:
    """An unsaved review for that moment. `versions` are ids and times, oldest first."""
    version_id = ""
    for candidate, at in versions:
        # An older version must not stand in for one that expired.
        if at <= moment and not (memory.expired_until and at <= memory.expired_until):
            version_id = candidate
    return Review(memory=memory, version_id=version_id, through=moment)
