"""Runs the detectors over each text once, and forgets the values that no text holds any more."""

import secrets
from collections.abc import Callable
from typing import TypedDict

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Length
from django.utils.crypto import salted_hmac

from console.db.transactions import upsert, write_transaction
from console.findings import judging
from console.findings.policy import Policy, revision
from console.foreground import giving_way
from console.mirror.texts import first_that_fit
from console.models import Finding, FoundValue, Scan, Text, Verdict
from console.models.fields import to_bytes
from console.text.detectors import RULES_VERSION, canonical, detect
from console.thread_pool import batches

# A batch ends at either limit, which bounds its memory and how long it holds the write lock.
_BATCH_TEXTS = 250
_BATCH_FINDINGS = 2_000
_LINE_REACH = 300
_QUICKLY_COUNTED = 2_000


class FindingRow(TypedDict):
    text_id: int
    kind: str
    rule: str
    start: int
    end: int
    digest: str


def value_at(content: str, kind: str, start: int, end: int) -> str:
    """The value that a finding stands for.

    An injection hint stands for its line, so that dismissing one does not excuse its stock phrase everywhere.
    """
    if kind != "injection":
        return content[start:end]
    before = content[max(0, start - _LINE_REACH) : start].rpartition("\n")[2]
    after = content[end : end + _LINE_REACH].partition("\n")[0]
    return (before + content[start:end] + after).strip()


def digest(kind: str, value: str) -> str:
    """A hash keyed by the secret key, as a plain hash of a phone number is undone by trying them all."""
    message = to_bytes(f"{kind}:{canonical(kind, value)}")
    return salted_hmac("console.findings", message, algorithm="sha256").hexdigest()[:32]


def _rules_fingerprint() -> str:
    """Changes with the rules or the secret key, either of which outdates every finding."""
    return digest("secret", f"rules {RULES_VERSION}")


def last_scanned_id() -> int:
    """The id of the last text scanned. Writers take turns, so none arrives later with a lower id."""
    scan = Scan.objects.filter(rules=_rules_fingerprint())
    return scan.values_list("last_text_id", flat=True).first() or 0


def waiting() -> QuerySet[Text]:
    return Text.objects.filter(id__gt=last_scanned_id())


def count_waiting() -> int:
    texts = waiting()
    if texts[_QUICKLY_COUNTED:].exists():
        # The sum makes SQLite count in an index, where it would otherwise read every text.
        texts = Text.objects.alias(number=F("id") + 0).filter(number__gt=last_scanned_id())
    return texts.count()


def is_behind() -> bool:
    """Whether texts have yet to be scanned, or findings to be judged by the present rules."""
    return waiting().exists() or Finding.objects.filter(stale=True).exists()


def rows_for(text_id: int, content: str, policy: Policy) -> list[FindingRow]:
    return [
        {
            "text_id": text_id,
            "kind": hit.kind,
            "rule": hit.rule,
            "start": hit.start,
            "end": hit.end,
            "digest": digest(hit.kind, value_at(content, hit.kind, hit.start, hit.end)),
        }
        for hit in (*detect(content), *policy.custom_hits(content))
    ]


def scan_batch() -> int:
    """Scans the next few texts, and returns how many."""
    seen_revision = revision()
    after = last_scanned_id()
    policy = Policy()
    unscanned = Text.objects.filter(id__gt=after).order_by("id")
    text_ids = first_that_fit(unscanned.values_list("id", Length("content"))[:_BATCH_TEXTS])
    found: dict[int, list[FindingRow]] = {}
    count = 0
    texts = unscanned.filter(id__lte=max(text_ids, default=0)).values_list("id", "content")
    for text_id, content in giving_way(texts):
        found[text_id] = rows_for(text_id, content, policy)
        count += len(found[text_id])
        if count >= _BATCH_FINDINGS:
            break
    if found:
        _save(found, after, seen_revision)
    return len(found)


def _save(found: dict[int, list[FindingRow]], after: int, seen_revision: int) -> None:
    last = max(found)
    with write_transaction():
        if last_scanned_id() != after or revision() != seen_revision:
            # Another process has saved this batch, or the rules have changed under it.
            return
        unpurged = Text.objects.filter(id__gt=after, id__lte=last).values_list("id", flat=True)
        rows = [row for text_id in unpurged for row in found[text_id]]
        Finding.objects.filter(text_id__gt=after, text_id__lte=last).delete()
        upsert(Finding, [dict(row) for row in rows])
        _give_ids({row["digest"] for row in rows})
        judging.judge(Finding.objects.filter(text_id__gt=after, text_id__lte=last))
        progress = {"id": 1, "rules": _rules_fingerprint(), "last_text_id": last}
        upsert(Scan, [progress], update=["rules", "last_text_id"])


def _give_ids(digests: set[str]) -> None:
    for batch in batches(digests):
        known = FoundValue.objects.filter(digest__in=batch).values_list("digest", flat=True)
        upsert(FoundValue, [{"id": secrets.token_hex(16), "digest": new} for new in set(batch) - set(known)])


def finish(progress: Callable[[int, int], None] | None = None) -> None:
    """Scans every waiting text, and applies the rules to every finding."""
    total = count_waiting()
    done = 0
    while count := scan_batch():
        done += count
        if progress:
            progress(min(done, total), total)
    while judging.judge_stale():
        pass


def forget_purged_values() -> None:
    """Deletes the id of each value that no text holds, and any verdict on it."""
    is_held = Exists(Finding.objects.filter(digest=OuterRef("digest")))
    spent = list(Verdict.objects.filter(~is_held).values_list("digest", flat=True))
    if spent:
        # An erasure rewrites a memory, and a dismissed value in it may now be only in the unscanned new text.
        finish()
    with write_transaction():
        for digests in batches(spent):
            Verdict.objects.filter(~is_held, digest__in=digests).delete()
        FoundValue.objects.filter(~is_held).delete()
