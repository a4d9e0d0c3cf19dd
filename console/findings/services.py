"""What people may do with a finding, and what other features may use."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Case, QuerySet, When

from console import audit_log
from console.db.transactions import write_transaction
from console.findings import highlights, places, queries, scanning
from console.findings.highlights import Highlights
from console.findings.places import Sighting
from console.models import Finding, FoundValue, Role, User, Verdict, Version
from console.models.findings import KIND_ORDER
from console.plans.draft import Invalid
from console.text.matching import TermError, exact_term, read_terms

__all__ = [
    "Highlights",
    "NeedsRole",
    "count_unscanned",
    "decide",
    "erasure_terms",
    "existing_ids",
    "highlights_of",
    "reveal",
    "reveal_for_erasure",
    "sight",
    "undismissed",
]

_GONE = "No version holds this value any more: it has been redacted or has expired."


class NeedsRole(Exception):
    def __init__(self, role: Role) -> None:
        super().__init__(f"This needs the {role.label} role.")
        self.role = role


def highlights_of(version: Version, order: Sequence[str]) -> Highlights:
    return highlights.of(version, order)


def count_unscanned() -> int:
    return scanning.waiting().count()


def undismissed() -> QuerySet[Any]:
    """The open findings. Each has a `rank`, which is 0 for the most urgent kind."""
    ranks = [When(kind=kind, then=rank) for rank, kind in enumerate(KIND_ORDER)]
    return queries.undismissed().annotate(rank=Case(*ranks))


def existing_ids(ids: Iterable[str]) -> list[str]:
    """Those of the ids that name a found value."""
    return list(FoundValue.objects.filter(id__in=list(ids)).values_list("id", flat=True))


def _require(user: User, role: Role) -> None:
    if user.role < role:
        raise NeedsRole(role)


def decide(value_id: str, state: Verdict.State | None, *, by: User) -> None:
    """Dismisses or flags a value. A state of None takes the verdict back."""
    _require(by, Role.EDITOR)
    with write_transaction():
        value = FoundValue.objects.filter(id=value_id).first()
        if value is None or not Finding.objects.filter(digest=value.digest).exists():
            raise Invalid(_GONE)
        verdicts = Verdict.objects.filter(digest=value.digest)
        # An editor must not take a finding off compliance's list.
        if state != Verdict.State.FLAGGED and verdicts.filter(state=Verdict.State.FLAGGED).exists():
            _require(by, Role.COMPLIANCE)
        verdicts.delete()
        if state:
            Verdict.objects.create(digest=value.digest, state=state, actor=by.actor)
    audit_log.record(by.actor, "finding", outcome=state or "reopened", target=value_id)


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


def reveal_for_erasure(value_id: str, *, by: User) -> Sighting:
    _require(by, Role.COMPLIANCE)
    sighting = reveal(value_id, by=by)
    if sighting is None:
        raise Invalid(_GONE)
    return sighting


def erasure_terms(sighting: Sighting) -> str:
    """The terms, one a line, with which an erasure removes the whole value."""
    if sighting.finding.kind == "hidden":
        return exact_term(sighting.value)
    # A term is one line, and matches across line breaks but not across a blank line.
    paragraphs = re.split(r"\n\s*\n", sighting.value)
    return "\n".join(_as_one_term(" ".join(paragraph.split())) for paragraph in paragraphs)


def _as_one_term(text: str) -> str:
    """Puts it in quotes if an erasure would take it apart, as it does "Allergies: nuts, milk"."""
    try:
        is_read_whole = [term.text for term in read_terms([text]).terms] == [text]
    except TermError:
        is_read_whole = False
    return text if is_read_whole else f'"{text}"'
