"""Selects and counts findings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Trim

from console.findings import scanning
from console.models import Finding, FoundValue, Memory, Text, Verdict, Version
from console.text.detectors import KINDS
from console.thread_pool import batches

# The columns in which a version holds a text, and the names that `scan` gives them.
_FIELDS = {"text_id": "content", "path_text_id": "path"}
# Up to here, going from a store's versions to their findings is quicker than the other way.
_FEW_VERSIONS = 5000
_BATCH_FINDINGS = 500


class Occurrence(TypedDict):
    """A line of `scan --json`."""

    store_id: str
    memory_id: str
    version_id: str
    kind: str
    start: int
    end: int
    field: str
    current: bool


def _has_verdict(state: str) -> Q:
    return Q(digest__in=Verdict.objects.filter(state=state).values("digest"))


def undismissed() -> QuerySet[Finding]:
    return Finding.objects.exclude(_has_verdict(Verdict.State.DISMISSED))


def selected(*, state: str = "", store_id: str = "", current: bool = False) -> QuerySet[Finding]:
    """The findings that pass the filters. `state` is a verdict; without one, all but the dismissed."""
    found = Finding.objects.filter(_has_verdict(state)) if state else undismissed()
    if store_id and current:
        memories = Memory.objects.filter(store_id=store_id, deleted_at=None)
        return _in_few(found, Version.objects.filter(id__in=memories.values("head_id")))
    if current:
        return _in_many(found, Version.objects.filter(Version.CURRENT))
    if not store_id:
        return found
    versions = Version.objects.filter(store_id=store_id)
    if not versions[_FEW_VERSIONS:].exists():
        return _in_few(found, versions)
    # Through a function, or SQLite would read the store's whole index for each finding.
    return _in_many(found, Version.objects.alias(own_store=Trim("store_id")).filter(own_store=store_id))


def _in_few(found: QuerySet[Finding], versions: QuerySet[Version]) -> QuerySet[Finding]:
    texts = versions.values("text_id").union(versions.values("path_text_id"), all=True)
    return found.filter(text_id__in=texts)


def _in_many(found: QuerySet[Finding], versions: QuerySet[Version]) -> QuerySet[Finding]:
    if connection.vendor == "postgresql":
        # Its planner turns that query round by itself, and cannot do so with the one below.
        return _in_few(found, versions)
    in_content = Exists(versions.filter(text_id=OuterRef("text_id")))
    in_path = Exists(versions.filter(path_text_id=OuterRef("text_id")))
    return found.filter(in_content | in_path)


def distinct_values(found: QuerySet[Finding]) -> QuerySet[Finding, tuple[str, str]]:
    """Each value's kind and digest."""
    return found.values_list("kind", "digest").order_by("kind", "digest").distinct()


def count_per_kind(found: QuerySet[Finding]) -> dict[str, int]:
    """How many values each kind has, the most urgent kind first."""
    counts = dict(found.values_list("kind").annotate(Count("digest", distinct=True)).order_by())
    return {kind: counts[kind] for kind in KINDS if kind in counts}


def digests_between(found: QuerySet[Finding], counts: dict[str, int], start: int, stop: int) -> list[str]:
    """A slice of the values, in the order of the kinds in `counts`.

    Each kind is read from an index by itself, since sorting by urgency would read every finding.
    """
    digests = []
    for kind, count in counts.items():
        if start < count and stop > 0:
            values = distinct_values(found.filter(kind=kind))[max(start, 0) : stop]
            digests += [digest for _, digest in values]
        start -= count
        stop -= count
    return digests


def values_by_digest(digests: Iterable[str]) -> dict[str, FoundValue]:
    return {value.digest: value for value in FoundValue.objects.filter(digest__in=list(digests))}


def in_text(text: Text | None) -> list[Finding]:
    """A text's undismissed findings in order. One that the scan has yet to reach is scanned for the page."""
    if text is None:
        return []
    if text.id <= scanning.last_scanned_id():
        return list(undismissed().filter(text=text).order_by("start", "id"))
    found = [Finding(**row) for row in scanning.rows_for(text.id, text.content)]
    dismissed: set[str] = set()
    for digests in batches({finding.digest for finding in found}):
        verdicts = Verdict.objects.filter(state=Verdict.State.DISMISSED, digest__in=digests)
        dismissed.update(verdicts.values_list("digest", flat=True))
    return [finding for finding in found if finding.digest not in dismissed]


def every_occurrence(store_ids: Sequence[str]) -> Iterator[Occurrence]:
    """Each undismissed finding in each version that holds it, in these stores or all."""
    after = 0
    while found := list(undismissed().filter(id__gt=after).order_by("id")[:_BATCH_FINDINGS]):
        after = found[-1].id
        for occurrence in _occurrences(found):
            if not store_ids or occurrence["store_id"] in store_ids:
                yield occurrence


def _occurrences(found: list[Finding]) -> Iterator[Occurrence]:
    by_text: dict[int, list[Finding]] = {}
    for finding in found:
        by_text.setdefault(finding.text_id, []).append(finding)
    for column, field in _FIELDS.items():
        versions = Version.objects.filter(**{f"{column}__in": list(by_text)}).annotate(now=Version.CURRENT)
        rows = versions.values_list(column, "store_id", "memory_id", "id", "now")
        for text_id, store_id, memory_id, version_id, current in rows:
            for finding in by_text[text_id]:
                yield {
                    "store_id": store_id,
                    "memory_id": memory_id,
                    "version_id": version_id,
                    "kind": finding.kind,
                    "start": finding.start,
                    "end": finding.end,
                    "field": field,
                    "current": bool(current),
                }
