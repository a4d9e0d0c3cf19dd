"""What people may do with a finding, and what other features may use."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Case, Count, Exists, Max, OuterRef, QuerySet, When

from console import audit_log
from console.db.transactions import write_transaction
from console.findings import highlights, places, policy, queries, scanning
from console.findings.highlights import Highlights
from console.findings.places import Sighting
from console.findings.queries import counted, open_in
from console.findings.roles import NeedsRole, require
from console.findings.scanning import last_scanned_id
from console.findings.terms import MOST_ERASED, erasure_terms
from console.models import Finding, FoundValue, Role, User, Verdict, Version
from console.models.findings import KIND_ORDER
from console.plans.draft import Invalid
from console.text.detectors import RULES_VERSION
from console.thread_pool import batches, parallel

__all__ = [
    "Highlights",
    "NeedsRole",
    "count_unscanned",
    "counted",
    "decide",
    "decide_all",
    "decisions_stamp",
    "existing_ids",
    "highlights_of",
    "last_scanned_id",
    "open_in",
    "reveal",
    "sight",
    "terms_for_erasure",
    "undismissed",
]

_GONE = "No version holds this value any more: it has been redacted or has expired."


def highlights_of(version: Version, order: Sequence[str]) -> Highlights:
    return highlights.of(version, order)


def count_unscanned() -> int:
    return scanning.count_waiting()


def undismissed() -> QuerySet[Any]:
    """The findings that are neither dismissed nor expected. Each has a `rank`: 0 is the most urgent."""
    ranks = [When(kind=kind, then=rank) for rank, kind in enumerate(KIND_ORDER)]
    return queries.undismissed().annotate(rank=Case(*ranks))


def existing_ids(ids: Iterable[str]) -> list[str]:
    """Those of the ids that name a found value."""
    return list(FoundValue.objects.filter(id__in=list(ids)).values_list("id", flat=True))


def decisions_stamp() -> str:
    """Changes whenever `open_in` may answer differently for the same versions."""
    dismissed = Verdict.objects.filter(state=Verdict.State.DISMISSED).aggregate(
        count=Count("*"), last=Max("at")
    )
    return f"{RULES_VERSION} {policy.revision()} {dismissed['count']} {dismissed['last']}"


def decide(value_id: str, state: Verdict.State | None, *, by: User) -> None:
    """Dismisses or flags a value. A state of None takes the verdict back."""
    if not decide_all([value_id], state, by=by):
        raise Invalid(_GONE)


def decide_all(value_ids: Sequence[str], state: Verdict.State | None, *, by: User) -> int:
    """As `decide`, for all of the values or none. Returns how many of them some version still holds."""
    require(by, Role.EDITOR)
    is_held = Exists(Finding.objects.filter(digest=OuterRef("digest")))
    decided: list[str] = []
    with write_transaction():
        for batch in batches(set(value_ids)):
            digests = dict(FoundValue.objects.filter(is_held, id__in=batch).values_list("id", "digest"))
            verdicts = Verdict.objects.filter(digest__in=list(digests.values()))
            # An editor must not take a finding off compliance's list.
            if state != Verdict.State.FLAGGED and verdicts.filter(state=Verdict.State.FLAGGED).exists():
                require(by, Role.COMPLIANCE)
            verdicts.delete()
            if state:
                rows = [Verdict(digest=digest, state=state, actor=by.actor) for digest in digests.values()]
                Verdict.objects.bulk_create(rows)
            decided += digests
    for value_id in decided:
        audit_log.record(by.actor, "finding", outcome=state or "reopened", target=value_id)
    return len(decided)


def sight(value_id: str) -> Sighting | None:
    """The value in a version that the API has just confirmed, if any still holds it."""
    value = FoundValue.objects.filter(id=value_id).first()
    return places.confirmed(value.digest) if value else None


def reveal(value_id: str, *, by: User) -> Sighting | None:
    """As `sight`, for showing the value unmasked, which is audited."""
    sighting = sight(value_id)
    if sighting:
        audit_log.record(
            by.actor,
            "reveal",
            target=value_id,
            store_id=sighting.version.store_id,
            memory_id=sighting.version.memory_id,
            version_id=sighting.version.id,
        )
    return sighting


def terms_for_erasure(value_ids: Sequence[str], *, by: User) -> tuple[str, set[str]]:
    """The terms that erase all of the values as one case, and the values' kinds."""
    require(by, Role.COMPLIANCE)
    if len(value_ids) > MOST_ERASED:
        raise Invalid(f"One erasure takes at most {MOST_ERASED} values. Tick fewer, or narrow the filters.")
    revealed = parallel(lambda value_id: reveal(value_id, by=by), value_ids)
    sightings = [sighting for sighting in revealed if sighting]
    if not sightings:
        raise Invalid(_GONE)
    terms = "\n".join(erasure_terms(sighting.finding.kind, sighting.value) for sighting in sightings)
    return terms, {sighting.finding.kind for sighting in sightings}
