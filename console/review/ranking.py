"""Orders the flagged changes so that no reason, store or sentence fills the first page.

Free prose trips some rule all the time. So a change without strong evidence stays flagged only while there
is room, and otherwise leads the changes that are not flagged.
"""

from collections import Counter
from collections.abc import Iterable

from console.models import Change
from console.review import backlog, histories, inbox, reasons

# With ten groups and the rest, a person can clear so many in ten minutes.
ROOM = 40
# Further down, the order matters little.
_SPREAD = 300
# New sentences differ from each other more than deletions do, and shrinks are the most often routine.
_LESS_FOR_EACH = {"wording": 1, "deleted": 2, "shrank": 6}
_LESS_FOR_EACH_OTHER = 3
_LESS_FOR_A_REPEAT = 20
_MOST_LESS = 60


def settle() -> None:
    flagged = Change.objects.filter(section=Change.Section.ALONE, waiting=False).order_by("-rank", "-id")
    leading = list(flagged[:_SPREAD])
    Change.objects.bulk_update(spread(leading), ["rank"])

    first_page = set(flagged.values_list("id", flat=True)[: inbox.PAGE_SIZE])
    strong = flagged.filter(bundle="")[:ROOM].count()
    weak = list(flagged.filter(bundle__gt=""))
    _unflag([change for change in weak[ROOM - strong :] if change.id not in first_page])


def spread(changes: Iterable[Change]) -> list[Change]:
    """Ranks each lower for every riskier one of its kind. Returns those whose rank that has changed."""
    kinds: Counter[tuple[str, str]] = Counter()
    subjects: Counter[str] = Counter()
    moved = []
    for change in sorted(changes, key=_own_rank, reverse=True):
        kind = _kind(change)
        step = _LESS_FOR_EACH.get(kind[0], _LESS_FOR_EACH_OTHER)
        less = min(_MOST_LESS, step * kinds[kind] + _LESS_FOR_A_REPEAT * subjects[change.subject])
        kinds[kind] += 1
        subjects[change.subject] += bool(change.subject)
        rank = backlog.with_risk(change.rank, max(min(1, change.risk), change.risk - less))
        if rank != change.rank:
            change.rank = rank
            moved.append(change)
    return moved


def _own_rank(change: Change) -> int:
    return backlog.with_risk(change.rank, change.risk)


def _kind(change: Change) -> tuple[str, str]:
    """Its weightiest reason, and its store. The stores that are not shared count as one."""
    reason = "wording" if change.lead in reasons.BY_WORDING else change.lead
    is_shared = change.reasons & reasons.BITS["shared"]
    return reason, change.store_id if is_shared else ""


def _unflag(changes: list[Change]) -> None:
    for change in changes:
        change.section = histories.section_of(change.bundle)
        change.rank = _own_rank(change)
    backlog.reissue(changes)
