"""Where a value is: the versions, memories and stores that hold it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Trim
from django.db.models.lookups import Exact

from console.findings import queries, scanning
from console.mirror import live, old_paths
from console.models import Finding, FoundValue, Verdict, Version
from console.models.findings import Action
from console.text.detectors import detect, mask

# Past this many findings of one value, the database counts its holders quicker than they can be loaded.
_WIDESPREAD = 1000


def holders(digest: str) -> QuerySet[Version]:
    """The versions whose content or path holds the value."""
    return _holding(queries.every().filter(digest=digest))


def _holding(found: QuerySet[Finding]) -> QuerySet[Version]:
    texts = found.values("text_id")
    return Version.objects.filter(Q(text_id__in=texts) | Q(path_text_id__in=texts))


def _masked_name(name: str) -> str:
    """A path or a store's name, which may itself hold a value that has not been revealed."""
    parts = []
    done = 0
    for hit in detect(name):
        if hit.start >= done and hit.kind != "injection":
            parts.append(name[done : hit.start])
            parts.append(mask(hit.kind, name[hit.start : hit.end]))
            done = hit.end
    return "".join(parts) + name[done:]


@dataclass(frozen=True)
class Place:
    """A memory that holds a value, by one of its versions that does."""

    version: Version
    version_count: int = 1

    @property
    def store_name(self) -> str:
        return _masked_name(self.version.store.name)

    @property
    def path(self) -> str:
        return _masked_name(self.version.memory.path or "(redacted path)")


def per_memory(digest: str) -> QuerySet[Version, Any]:
    """A row for each memory that holds the value, the last written first. `describe` takes a page of them."""
    rows = holders(digest).values("memory_id").annotate(count=Count("*"), last=Max("created_at"))
    return rows.order_by("-last", "memory_id")


def describe(digest: str, rows: list[dict[str, Any]]) -> list[Place]:
    """Each memory by its latest version that holds the value."""
    latest = holders(digest).filter(created_at__in=[row["last"] for row in rows]).order_by("created_at")
    versions = {version.memory_id: version for version in latest.select_related("memory", "store")}
    old_paths.check_memories(version.memory for version in versions.values())
    return [Place(versions[row["memory_id"]], row["count"]) for row in rows if row["memory_id"] in versions]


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


def confirmed(digest: str) -> Sighting | None:
    """The value in a version that the API has just confirmed. Checking purges those that it has not."""
    while version := holders(digest).order_by("-created_at").first():
        checked = live.checked([version]).get(version.id)
        finding = _first_in(checked, digest) if checked else None
        if checked and finding:
            return Sighting(finding, checked)
        # Versions are seldom redacted singly, and one listing covers a hundred.
        live.history(version.store_id, version.memory_id, whole=True)
    return None


def _first_in(version: Version, digest: str) -> Finding | None:
    text_ids = [text_id for text_id in (version.text_id, version.path_text_id) if text_id]
    held = Finding.objects.filter(digest=digest, text_id__in=text_ids)
    return held.select_related("text").order_by("start").first()


@dataclass(frozen=True)
class Group:
    """One value, and how far it has spread."""

    value: FoundValue
    finding: Finding
    verdict: Verdict | None
    example: Place
    stores: int
    memories: int
    is_current: bool

    @property
    def masked(self) -> str:
        """Empty unless the example is a current version, as any other needs the live check."""
        if not self.example.version.is_current:
            return ""
        return Sighting(self.finding, self.example.version).masked


class _Holder(NamedTuple):
    finding_id: int
    version_id: str
    store_id: str
    memory_id: str
    is_current: bool


def _holders_by_digest(digests: Sequence[str], least: Action) -> dict[str, list[_Holder]]:
    found: dict[str, list[_Holder]] = {}
    for link in ("text__findings", "path_text__findings"):
        holding = {f"{link}__digest__in": digests, f"{link}__action__gte": least}
        versions = Version.objects.filter(**holding).annotate(now=Version.CURRENT)
        rows = versions.values_list(f"{link}__digest", f"{link}__id", "id", "store_id", "memory_id", "now")
        for digest, *holder in rows:
            found.setdefault(digest, []).append(_Holder(*holder))
    return found


class _Spread(NamedTuple):
    example: _Holder
    stores: int
    memories: int
    is_current: bool


def _spread_of(found: list[_Holder], store_id: str) -> _Spread:
    return _Spread(
        example=max(found, key=lambda holder: (holder.store_id == store_id, bool(holder.is_current))),
        stores=len({holder.store_id for holder in found}),
        memories=len({holder.memory_id for holder in found}),
        is_current=any(holder.is_current for holder in found),
    )


def _wide_spread(found: QuerySet[Finding], store_id: str) -> _Spread | None:
    """What `_spread_of` says of one value's findings, without loading their holders."""
    versions = _holding(found)
    current = versions.filter(Version.CURRENT)
    choices = [current, versions]
    if store_id:
        # Through a function, or SQLite would read the store's whole index.
        here = Exact(Trim("store_id"), store_id)
        choices = [current.filter(here), versions.filter(here), *choices]
    version = next((version for choice in choices for version in choice[:1]), None)
    if version is None:
        return None
    finding = found.filter(Q(text_id=version.text_id) | Q(text_id=version.path_text_id)).first()
    if finding is None:
        return None
    example = _Holder(finding.id, version.id, version.store_id, version.memory_id, version.is_current)
    counts = versions.aggregate(
        stores=Count("store_id", distinct=True), memories=Count("memory_id", distinct=True)
    )
    return _Spread(example, **counts, is_current=example.is_current or current.exists())


def _spreads(digests: Sequence[str], store_id: str, least: Action) -> dict[str, _Spread]:
    counts = Finding.objects.filter(digest__in=digests).values_list("digest").annotate(count=Count("*"))
    wide = {digest for digest, count in counts if count > _WIDESPREAD}
    held_by = _holders_by_digest([digest for digest in digests if digest not in wide], least)
    spreads = {digest: _spread_of(found, store_id) for digest, found in held_by.items()}
    for digest in wide:
        if spread := _wide_spread(Finding.objects.filter(digest=digest, action__gte=least), store_id):
            spreads[digest] = spread
    return spreads


def groups(digests: Sequence[str], *, store_id: str = "", least: Action = Action.EXPECTED) -> list[Group]:
    """A group for each value still held under at least that action.

    Its example is from that store, and current, if it can be.
    """
    spreads = _spreads(digests, store_id, least)
    examples = {digest: spread.example for digest, spread in spreads.items()}
    version_ids = [example.version_id for example in examples.values()]
    finding_ids = [example.finding_id for example in examples.values()]
    versions = Version.objects.select_related("memory", "store").in_bulk(version_ids)
    findings = Finding.objects.select_related("text").in_bulk(finding_ids)
    values = queries.values_by_digest(digests)
    verdicts = Verdict.objects.in_bulk(digests)
    result = []
    for digest in digests:
        example = examples.get(digest)
        # A purge can come between any two of the queries above.
        if not example or digest not in values:
            continue
        if example.finding_id not in findings or example.version_id not in versions:
            continue
        group = Group(
            value=values[digest],
            finding=findings[example.finding_id],
            verdict=verdicts.get(digest),
            example=Place(versions[example.version_id]),
            stores=spreads[digest].stores,
            memories=spreads[digest].memories,
            is_current=spreads[digest].is_current,
        )
        result.append(group)
    return result
