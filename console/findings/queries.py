"""Selects and counts findings."""

import hashlib
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Trim

from console.findings import scanning
from console.findings.policy import Policy
from console.mirror import tree
from console.models import Finding, FoundValue, Memory, PathIndex, Store, Text, Verdict, Version
from console.models.findings import KINDS, Action
from console.thread_pool import batches

EXPECTED = "expected"
# Up to here, going from a store's versions to their findings is quicker than the other way.
_FEW_VERSIONS = 5000


def _has_verdict(state: str) -> Q:
    return Q(digest__in=Verdict.objects.filter(state=state).values("digest"))


def every() -> QuerySet[Finding]:
    """All findings. A custom rule's matches outside its scope are none."""
    return Finding.objects.filter(action__gt=Action.NONE)


def counted() -> QuerySet[Finding]:
    """All that are not dismissed, the expected ones included."""
    return every().exclude(_has_verdict(Verdict.State.DISMISSED))


def undismissed() -> QuerySet[Finding]:
    """The open findings: those that are neither dismissed nor expected."""
    return counted().filter(action__gt=Action.EXPECTED)


def _in_state(state: str) -> QuerySet[Finding]:
    if not state:
        return undismissed()
    if state == EXPECTED:
        return counted().filter(action=Action.EXPECTED)
    return every().filter(_has_verdict(state))


def selected(*, state: str = "", store_id: str = "", current: bool = False) -> QuerySet[Finding]:
    """The findings that pass the filters. `state` is a verdict or `EXPECTED`; without one, the open."""
    found = _in_state(state)
    if store_id:
        return _in_store(found, store_id, current=current)
    if not current:
        return found
    memories = Store.objects.aggregate(count=Sum("memory_count", default=0))["count"]
    # Going from a finding to its memory costs about twice as much as the other way.
    if Finding.objects.all()[memories // 2 :].exists():
        return _in_heads(found, Memory.objects.filter(deleted_at=None), Version.objects.all())
    return _in_many(found, Version.objects.filter(Version.CURRENT))


def _in_store(found: QuerySet[Finding], store_id: str, *, current: bool) -> QuerySet[Finding]:
    versions = Version.objects.filter(store_id=store_id)
    if not versions[_FEW_VERSIONS:].exists():
        if current:
            versions = Version.objects.filter(id__in=tree.live(store_id).values("head_id"))
        return _in_few(found, versions)
    # Through a function, or SQLite would read the store's whole index for each finding.
    versions = Version.objects.alias(own_store=Trim("store_id")).filter(own_store=store_id)
    if current:
        return _in_heads(found, tree.live(store_id), versions)
    return _in_many(found, versions)


def _in_heads(
    found: QuerySet[Finding], memories: QuerySet[Memory], versions: QuerySet[Version]
) -> QuerySet[Finding]:
    """By hash, indexes alone lead to the contents. Few paths have a finding, so those come first."""
    contents = Text.objects.filter(key__in=memories.values("sha"))
    in_paths = Finding.objects.filter(text_id__in=PathIndex.objects.values("text_id"))
    heads = versions.filter(Version.CURRENT, path_text_id__in=in_paths.values("text_id"))
    return found.filter(text_id__in=contents.values("id").union(heads.values("path_text_id"), all=True))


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


def value_ids(found: QuerySet[Finding], *, kind: str = "") -> list[str]:
    if kind:
        found = found.filter(kind=kind)
    return list(FoundValue.objects.filter(digest__in=found.values("digest")).values_list("id", flat=True))


def stamp(ids: Iterable[str]) -> str:
    """Stands for a list of values, so that a decision about all of them covers none that came later."""
    return hashlib.sha256(" ".join(sorted(ids)).encode()).hexdigest()


def values_by_digest(digests: Iterable[str]) -> dict[str, FoundValue]:
    return {value.digest: value for value in FoundValue.objects.filter(digest__in=list(digests))}


def open_in(versions: Sequence[Version]) -> dict[str, list[Finding]]:
    """By version id, the findings in its content and path that are neither dismissed nor expected there."""
    policy = Policy()
    text_ids = {text_id for version in versions for text_id in (version.text_id, version.path_text_id)}
    by_text = _undismissed_in({text_id for text_id in text_ids if text_id}, policy)
    stores = policy.stores({version.store_id for version in versions})
    found = {}
    for version in versions:
        held = [*by_text.get(version.text_id, ()), *by_text.get(version.path_text_id, ())]
        store = stores.get(version.store_id)
        found[version.id] = [
            finding for finding in held if policy.action(finding, store, version.path) > Action.EXPECTED
        ]
    return found


def _undismissed_in(text_ids: set[int], policy: Policy) -> dict[int | None, list[Finding]]:
    """Each text's findings in order. One that the scan has yet to reach is scanned on the spot."""
    scanned_up_to = scanning.last_scanned_id()
    found: list[Finding] = []
    for batch in batches(text_id for text_id in text_ids if text_id <= scanned_up_to):
        found += Finding.objects.filter(text_id__in=batch).order_by("id")
    for batch in batches(text_id for text_id in text_ids if text_id > scanned_up_to):
        for text_id, content in Text.objects.filter(id__in=batch).values_list("id", "content"):
            found += [Finding(**row) for row in scanning.rows_for(text_id, content, policy)]
    dismissed: set[str] = set()
    for digests in batches({finding.digest for finding in found}):
        verdicts = Verdict.objects.filter(state=Verdict.State.DISMISSED, digest__in=digests)
        dismissed.update(verdicts.values_list("digest", flat=True))
    by_text: dict[int | None, list[Finding]] = {}
    for finding in sorted(found, key=lambda finding: finding.start):
        if finding.digest not in dismissed:
            by_text.setdefault(finding.text_id, []).append(finding)
    return by_text
