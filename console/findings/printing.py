"""The lines that `scan` prints, and its record of which were new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from console.db.transactions import write_transaction
from console.findings import queries
from console.findings.policy import Policy
from console.models import Finding, FoundValue, Printed, Version
from console.models.findings import Action
from console.thread_pool import batches

# The columns in which a version holds a text, and the names that `scan` gives them.
_FIELDS = {"text_id": "content", "path_text_id": "path"}
_BATCH_FINDINGS = 500


class Line(TypedDict):
    """A line of `scan --json`."""

    store_id: str
    memory_id: str
    version_id: str
    kind: str
    start: int
    end: int
    field: str
    current: bool


class Occurrence(NamedTuple):
    line: Line
    value_id: str
    action: Action

    @property
    def key(self) -> tuple[str, str]:
        """What must be new. An edit that leaves a value in its memory is no news."""
        return self.value_id, self.line["memory_id"]


def occurrences(store_ids: Sequence[str], kinds: Sequence[str], *, only_new: bool) -> Iterator[Occurrence]:
    """Each undismissed finding in each version that holds it. New ones leave out the expected too."""
    policy = Policy()
    wanted = queries.counted().order_by("id")
    if kinds:
        wanted = wanted.filter(kind__in=kinds)
    after = 0
    while findings := list(wanted.filter(id__gt=after)[:_BATCH_FINDINGS]):
        after = findings[-1].id
        found = [each for each in _of(findings, store_ids, policy) if each.action > Action.NONE]
        yield from _new_among(found) if only_new else found


def remember(keys: set[tuple[str, str]]) -> None:
    """Records the `key` of each occurrence that has been printed as new."""
    for batch in batches(keys):
        with write_transaction():
            values = FoundValue.objects.in_bulk({value_id for value_id, _ in batch})
            rows = [Printed(value_id=key, memory_id=memory_id) for key, memory_id in batch if key in values]
            Printed.objects.bulk_create(rows, ignore_conflicts=True)


def _new_among(found: list[Occurrence]) -> list[Occurrence]:
    rows = Printed.objects.filter(value_id__in={each.value_id for each in found})
    printed = set(rows.values_list("value_id", "memory_id"))
    return [each for each in found if each.action > Action.EXPECTED and each.key not in printed]


def _of(findings: list[Finding], store_ids: Sequence[str], policy: Policy) -> Iterator[Occurrence]:
    values = queries.values_by_digest({finding.digest for finding in findings})
    by_text = defaultdict(list)
    for finding in findings:
        if finding.digest in values:
            by_text[finding.text_id].append(finding)
    for column, field in _FIELDS.items():
        versions = Version.objects.filter(**{f"{column}__in": list(by_text)}).annotate(now=Version.CURRENT)
        rows = versions.values_list(column, "store_id", "memory_id", "id", "path", "now")
        stores = policy.stores({row[1] for row in rows})
        for text_id, store_id, memory_id, version_id, path, current in rows:
            if store_ids and store_id not in store_ids:
                continue
            for finding in by_text[text_id]:
                line: Line = {
                    "store_id": store_id,
                    "memory_id": memory_id,
                    "version_id": version_id,
                    "kind": finding.kind,
                    "start": finding.start,
                    "end": finding.end,
                    "field": field,
                    "current": bool(current),
                }
                action = policy.action(finding, stores.get(store_id), path)
                yield Occurrence(line, values[finding.digest].id, action)
