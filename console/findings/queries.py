"""Findings, grouped by value across stores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Trim

from console.findings import scanning
from console.mirror import live
from console.models import Finding, Text, Verdict, Version
from console.models.findings import KIND_ORDER
from console.text.detectors import detect, mask
from console.thread_pool import batches

# How a finding reaches the versions that hold it, and the column that they hold it in.
_LINKS = {"text__versions": "text_id", "text__path_versions": "path_text_id"}
CURRENT = Q(memory__head_id=F("id"), memory__deleted_at=None)
# Up to here, going from a store's versions to their findings is quicker than the other way.
_FEW_VERSIONS = 5000


def _with_verdict(state: Verdict.State) -> Q:
    return Q(digest__in=Verdict.objects.filter(state=state).values("digest"))


def undismissed() -> QuerySet[Finding]:
    return Finding.objects.exclude(_with_verdict(Verdict.State.DISMISSED))


def selected(*, state: str = "", store_id: str = "", current: bool = False) -> QuerySet[Finding]:
    """`state` is a verdict. Without one, all but the dismissed."""
    found = Finding.objects.filter(_with_verdict(Verdict.State(state))) if state else undismissed()
    if not (store_id or current):
        return found
    versions = Version.objects.filter(CURRENT) if current else Version.objects.all()
    if store_id and not Version.objects.filter(store_id=store_id)[_FEW_VERSIONS:].exists():
        own = versions.filter(store_id=store_id)
        return found.filter(Q(text_id__in=own.values("text_id")) | Q(text_id__in=own.values("path_text_id")))
    if store_id:
        # Through a function, or SQLite would read the store's whole index for each finding.
        versions = versions.alias(own=Trim("store_id")).filter(own=store_id)
    content, path = (Exists(versions.filter(**{column: OuterRef("text_id")})) for column in _LINKS.values())
    return found.filter(content | path)


def values(found: QuerySet[Finding]) -> QuerySet[Finding, tuple[int, str]]:
    """Each value's rank and digest, the most urgent kinds first."""
    return found.values_list("rank", "digest").order_by("rank", "digest").distinct()


def per_kind(found: QuerySet[Finding]) -> dict[str, int]:
    counts = found.values_list("rank").annotate(Count("digest", distinct=True)).order_by("rank")
    return {KIND_ORDER[rank]: count for rank, count in counts}


def holders(digest: str) -> QuerySet[Version]:
    texts = Finding.objects.filter(digest=digest).values("text_id")
    return Version.objects.filter(Q(text_id__in=texts) | Q(path_text_id__in=texts))


class Sighting(NamedTuple):
    """A finding, with one version that holds it."""

    finding: Finding
    version: Version

    @property
    def value(self) -> str:
        found = self.finding
        return scanning.value_at(found.text.content, found.kind, found.start, found.end)

    @property
    def masked(self) -> str:
        return mask(self.finding.kind, self.value)


def _sighting(digest: str, version: Version) -> Sighting | None:
    held = Finding.objects.filter(
        digest=digest, text_id__in=[version.text_id or 0, version.path_text_id or 0]
    )
    finding = held.select_related("text").order_by("start").first()
    return Sighting(finding, version) if finding else None


def confirmed(digest: str) -> Sighting | None:
    """The value in a version that the API has just confirmed. Checking purges those that it has not."""
    while version := holders(digest).order_by("-created_at").first():
        checked = live.checked([version]).get(version.id)
        if checked and (found := _sighting(digest, checked)):
            return found
        # Versions are seldom redacted singly, and one listing covers a hundred.
        live.history(version.store_id, version.memory_id, whole=True)
    return None


@dataclass
class Group:
    """One value, and how far it has spread."""

    finding: Finding
    verdict: Verdict | None
    stores: int
    memories: int
    current: int
    example: Version
    # Set only if a current version holds the value, as any other needs the live check.
    masked: str


class _Place(NamedTuple):
    digest: str
    finding_id: int
    version_id: str
    store_id: str
    memory_id: str
    head_id: str | None
    deleted_at: datetime | None

    @property
    def current(self) -> bool:
        return self.head_id == self.version_id and not self.deleted_at


def _places(digests: Sequence[str]) -> dict[str, list[_Place]]:
    places: dict[str, list[_Place]] = {digest: [] for digest in digests}
    names = ("id", "store_id", "memory_id", "memory__head_id", "memory__deleted_at")
    for link in _LINKS:
        held = Finding.objects.filter(digest__in=digests, **{f"{link}__isnull": False})
        for row in held.values_list("digest", "id", *(f"{link}__{name}" for name in names)):
            places[row[0]].append(_Place(*row))
    return places


def groups(digests: Sequence[str], *, store_id: str = "") -> list[Group]:
    """Each value's example is from that store, and current, where it can be."""
    verdicts, places = Verdict.objects.in_bulk(digests), _places(digests)
    examples = [
        max(found, key=lambda p: (p.store_id == store_id, p.current)) for found in places.values() if found
    ]
    versions = Version.objects.select_related("memory", "store").in_bulk([p.version_id for p in examples])
    shown = Finding.objects.select_related("text").in_bulk([p.finding_id for p in examples])
    return [
        Group(
            finding,
            verdicts.get(example.digest),
            stores=len({place.store_id for place in places[example.digest]}),
            memories=len({place.memory_id for place in places[example.digest]}),
            current=len({place.memory_id for place in places[example.digest] if place.current}),
            example=version,
            masked=Sighting(finding, version).masked if example.current else "",
        )
        for example in examples
        if (finding := shown.get(example.finding_id)) and (version := versions.get(example.version_id))
    ]


def in_text(text: Text | None) -> list[Finding]:
    """A text's undismissed findings in order. One that the scan has yet to reach is scanned for the page."""
    if text is None:
        return []
    if text.id <= scanning.scanned_to():
        return list(undismissed().filter(text=text).order_by("start", "rank"))
    found = [Finding(**row) for row in scanning.rows_for(text.id, text.content)]
    dismissed = Verdict.objects.filter(state=Verdict.State.DISMISSED).values_list("digest", flat=True)
    hidden = {d for some in batches({f.digest for f in found}) for d in dismissed.filter(digest__in=some)}
    return [finding for finding in found if finding.digest not in hidden]


def masked_label(label: str) -> str:
    """A path or a store's name, which may itself hold a value that has not been revealed."""
    parts, done = [], 0
    for hit in detect(label):
        if hit.start >= done and hit.kind != "injection":
            parts += [label[done : hit.start], mask(hit.kind, label[hit.start : hit.end])]
            done = hit.end
    return "".join(parts) + label[done:]


def every_place(store_ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each undismissed finding in each version that holds it."""
    after = 0
    while found := list(undismissed().filter(id__gt=after).order_by("id")[:500]):
        after = found[-1].id
        by_text: dict[int, list[Finding]] = {}
        for finding in found:
            by_text.setdefault(finding.text_id, []).append(finding)
        for column in _LINKS.values():
            versions = Version.objects.filter(**{f"{column}__in": list(by_text)})
            rows = versions.annotate(now=CURRENT).values_list(column, "store_id", "memory_id", "id", "now")
            for text_id, store_id, memory_id, version_id, current in rows:
                if store_ids and store_id not in store_ids:
                    continue
                ids = {"store_id": store_id, "memory_id": memory_id, "version_id": version_id}
                where = {"field": "content" if column == "text_id" else "path", "current": bool(current)}
                for f in by_text[text_id]:
                    yield ids | {"kind": f.kind, "start": f.start, "end": f.end} | where
