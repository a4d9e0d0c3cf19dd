"""What an erasure's preview adds up to, for the page and the command alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Sum

from console.mirror.sessions import ACTIVE
from console.models import Erasure, Match, Session, Store, Version
from console.thread_pool import batches

Choice = Match.Choice

_MANY_MEMORIES = 100
_LARGE_SHARE, _FEW_MEMORIES = 0.25, 20


@dataclass(frozen=True)
class Summary:
    matches: int
    cleaned: int
    deleted: int
    versions: int
    stores_cleaned: int
    stores_deleted: int
    left: int
    undecided: int


def redactions(matches: Sequence[Match]) -> dict[int, int]:
    """How many versions each match's choice redacts, by its id."""
    counts = {}
    for match in matches:
        if match.choice == Choice.OTHER or not match.memory_id:
            counts[match.id] = 0
        elif match.named and match.choice == Choice.DELETE:
            unredacted = Version.objects.filter(memory_id=match.memory_id, redacted_at=None).count()
            counts[match.id] = unredacted + (not match.deleted) - len(match.others)
        else:
            counts[match.id] = len(match.version_ids) - (match.choice == Choice.LEAVE)
    return counts


def summary(erasure: Erasure) -> Summary:
    waiting = list(erasure.matches.filter(approved=False).defer("content", "writers"))
    doomed = {m.store_id for m in waiting if not m.memory_id and m.choice == Choice.DELETE}
    memories = [m for m in waiting if m.memory_id and m.store_id not in doomed]
    rewrites = (Choice.REPLACE, Choice.DROP, Choice.EDIT)
    return Summary(
        matches=len(waiting),
        cleaned=sum(m.in_head and m.choice in rewrites for m in memories),
        deleted=sum(m.choice == Choice.DELETE and not m.deleted for m in memories),
        versions=sum(redactions(memories).values()),
        stores_cleaned=sum(not m.memory_id and m.choice in rewrites for m in waiting),
        stores_deleted=len(doomed),
        left=sum(m.choice in (Choice.LEAVE, Choice.OTHER) for m in waiting),
        undecided=sum(not m.choice for m in memories)
        + sum(not m.choice and not m.memory_id for m in waiting),
    )


def broad_terms(erasure: Erasure) -> list[tuple[int, int]]:
    """The terms that match suspiciously much: their number in the list, and how many memories."""
    stores = Store.objects.filter(id__in=erasure.scope) if erasure.scope else Store.objects.all()
    total = stores.aggregate(total=Sum("memory_count"))["total"] or 0
    most = min(_MANY_MEMORIES, max(_FEW_MEMORIES, total * _LARGE_SHARE))
    return sorted((int(key) + 1, count) for key, count in erasure.facts["per_term"].items() if count > most)


def running_sessions(erasure: Erasure) -> list[Session]:
    """Sessions that could write the text back, or keep a copy of it."""
    affected = set(erasure.matches.values_list("store_id", flat=True))
    running = Session.objects.filter(status__in=ACTIVE)
    return list(
        {s.id: s for ids in batches(affected) for s in running.filter(attachments__store_id__in=ids)}.values()
    )
