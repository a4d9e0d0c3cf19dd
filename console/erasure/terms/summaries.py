"""What a preview of text adds up to, for the page and the command alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Sum

from console.erasure.retention import Retention
from console.erasure.terms.subject import Terms
from console.models import Erasure, Match, Store, Version

Choice = Match.Choice

_MANY_MEMORIES = 100
_FEW_MEMORIES = 20
_LARGE_SHARE = 0.25
_REWRITES = (Choice.REPLACE, Choice.DROP, Choice.EDIT)


@dataclass(frozen=True)
class Summary:
    matches: int
    cleaned: int
    deleted: int
    versions: int
    stores_cleaned: int
    stores_deleted: int
    sessions_cleaned: int
    left: int
    undecided: int
    retained: int


def redactions(matches: Sequence[Match]) -> dict[int, int]:
    """How many versions each match's choice redacts, by its id."""
    counts = {}
    for match in matches:
        if match.choice == Choice.OTHER or not match.memory_id:
            counts[match.id] = 0
        elif match.redacts_everything:
            unredacted = Version.objects.filter(memory_id=match.memory_id, redacted_at=None).count()
            counts[match.id] = unredacted + (not match.deleted) - len(match.others)
        else:
            counts[match.id] = len(match.version_ids) - (match.choice == Choice.LEAVE)
    return counts


def summary(case: Erasure) -> Summary:
    found = list(case.matches.filter(approved=False).defer("content", "writers"))
    waiting = Retention().unheld(found)
    stores = [match for match in waiting if match.is_store]
    doomed = {match.store_id for match in stores if match.deletes_store}
    memories = [match for match in waiting if match.memory_id and match.store_id not in doomed]
    return Summary(
        matches=len(found),
        cleaned=sum(match.in_head and match.choice in _REWRITES for match in memories),
        deleted=sum(match.choice == Choice.DELETE and not match.deleted for match in memories),
        versions=sum(redactions(memories).values()),
        stores_cleaned=sum(match.choice in _REWRITES for match in stores),
        stores_deleted=len(doomed),
        sessions_cleaned=sum(match.choice in _REWRITES for match in waiting if match.session_id),
        left=sum(match.choice in (Choice.LEAVE, Choice.OTHER) for match in waiting),
        undecided=sum(not match.choice for match in [*memories, *stores]),
        retained=len(found) - len(waiting),
    )


def hits(case: Erasure) -> list[tuple[str, int]]:
    """Each term, with the number of memories, stores and sessions that hold it."""
    counts = case.facts["per_term"]
    return [(term, counts.get(str(position), 0)) for position, term in enumerate(Terms(case).terms())]


def broad_terms(case: Erasure) -> list[tuple[int, int]]:
    """The terms that match suspiciously much: their number in the list, and how many memories."""
    stores = Store.objects.all()
    if case.scope:
        stores = stores.filter(id__in=case.scope)
    total = stores.aggregate(total=Sum("memory_count"))["total"] or 0
    most = min(_MANY_MEMORIES, max(_FEW_MEMORIES, total * _LARGE_SHARE))
    return sorted((int(key) + 1, count) for key, count in case.facts["per_term"].items() if count > most)
