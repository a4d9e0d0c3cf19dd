"""A memory's versions in order, and described for people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db.models import Case, F, QuerySet, When
from django.utils import timezone

from console.mirror.authors import Author, Authors
from console.models import Memory, Version

EXPIRY_WARNING = timedelta(days=3)
_VERBS = {"created": "Created", "modified": "Edited", "deleted": "Deleted"}


def ordered(memory: Memory) -> QuerySet[Version]:
    return in_order(memory.versions.all(), head_id=memory.head_id)


def in_order(versions: QuerySet[Version], *, head_id: str | F | None) -> QuerySet[Version]:
    """Oldest first. Ids do not sort, so equal times fall back on what must be first and last."""
    rank = Case(
        When(operation="created", then=0),
        When(operation="deleted", then=3),
        When(id=head_id, then=2),
        default=1,
    )
    return versions.order_by("created_at", rank, "id")


def ids(memory: Memory) -> list[str]:
    return list(ordered(memory).values_list("id", flat=True))


def before(version: Version) -> str:
    """The id of the version that precedes it, if one is known."""
    up_to = ordered(version.memory).filter(created_at__lte=version.created_at).reverse()
    ties = up_to.filter(created_at=version.created_at).count()
    newest_first = [*up_to.values_list("id", flat=True)[: ties + 1], ""]
    return newest_first[newest_first.index(version.id) + 1] if version.id in newest_first else ""


def start_known(memory: Memory) -> bool:
    return ordered(memory).values_list("operation", flat=True).first() == "created"


@dataclass(frozen=True)
class Entry:
    version: Version
    author: Author
    redactor: Author | None
    number: int = 0
    previous: Version | None = None

    @property
    def current(self) -> bool:
        return self.version.is_current

    @property
    def renamed_from(self) -> str | None:
        if self.previous and self.version.path and self.previous.path != self.version.path:
            return self.previous.path
        return None

    @property
    def verb(self) -> str:
        if self.renamed_from and self.previous and self.version.operation == "modified":
            return "Renamed" if self.previous.sha == self.version.sha else "Edited and renamed"
        return _VERBS.get(self.version.operation, self.version.operation)

    @property
    def may_expire_soon(self) -> bool:
        holds_text = self.version.sha is not None and not self.current and not self.version.expired
        return holds_text and self.version.may_expire_at - timezone.now() < EXPIRY_WARNING


def entries(versions: Sequence[Version]) -> list[Entry]:
    """For versions of any memories. Select `memory` with them."""
    authors = Authors(versions)
    found = []
    for version in versions:
        redactor = authors.redactor(version) if version.redacted_at else None
        found.append(Entry(version, authors.writer(version), redactor))
    return found


def timeline(memory: Memory, order: list[str], start: int, end: int) -> list[Entry]:
    """Entries for `order[start:end]`, newest first, numbered from the oldest version known."""
    wanted = order[max(0, start - 1) : end]
    rows = memory.versions.in_bulk(wanted)
    described = {entry.version.id: entry for entry in entries(list(rows.values()))}
    found = []
    for index in reversed(range(start, min(end, len(order)))):
        if order[index] in described:
            previous = rows.get(order[index - 1]) if index else None
            found.append(replace(described[order[index]], number=index + 1, previous=previous))
    return found
