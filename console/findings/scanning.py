"""Runs the detectors over each text once, and keeps people's verdicts on what they found."""

import time
from collections.abc import Callable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from console import audit_log
from console.db.transactions import upsert, write_transaction
from console.models import Finding, Scan, Text, Verdict
from console.models.fields import to_bytes
from console.models.findings import KIND_ORDER
from console.text.detectors import RULES_VERSION, canonical, detect

# A batch ends at either limit, which bounds its memory and how long it holds the write lock.
_BATCH_TEXTS = 250
_BATCH_FINDINGS = 2_000
_PASSAGE_REACH = 300

Row = dict[str, int | str]


def value_at(content: str, kind: str, start: int, end: int) -> str:
    """An injection hint stands for its line: dismissing one must not excuse its stock phrase everywhere."""
    if kind != "injection":
        return content[start:end]
    before, after = content[max(0, start - _PASSAGE_REACH) : start], content[end : end + _PASSAGE_REACH]
    return (before.rpartition("\n")[2] + content[start:end] + after.partition("\n")[0]).strip()


def digest(kind: str, value: str) -> str:
    """Keyed by the secret key, as a plain hash of a phone number is undone by trying them all."""
    message = to_bytes(f"{kind}:{canonical(kind, value)}")
    return salted_hmac("console.findings", message, algorithm="sha256").hexdigest()[:32]


def _rules() -> str:
    """Changes with the rules or the secret key, either of which outdates every finding."""
    return digest("secret", f"rules {RULES_VERSION}")


def scanned_to() -> int:
    """Texts are inserted one writer at a time, so none arrives later with a lower id."""
    return Scan.objects.filter(rules=_rules()).values_list("last_text_id", flat=True).first() or 0


def waiting() -> QuerySet[Text]:
    return Text.objects.filter(id__gt=scanned_to())


def rows_for(text_id: int, content: str) -> list[Row]:
    return [
        {
            "text_id": text_id,
            "rank": KIND_ORDER.index(hit.kind),
            "rule": hit.rule,
            "start": hit.start,
            "end": hit.end,
            "digest": digest(hit.kind, value_at(content, hit.kind, hit.start, hit.end)),
        }
        for hit in detect(content)
    ]


def batch() -> int:
    """Scans the next few texts, and says how many."""
    after = scanned_to()
    found: dict[int, list[Row]] = {}
    count = 0
    texts = Text.objects.filter(id__gt=after).order_by("id").values_list("id", "content")
    for text_id, content in texts[:_BATCH_TEXTS]:
        found[text_id] = rows_for(text_id, content)
        if (count := count + len(found[text_id])) >= _BATCH_FINDINGS:
            break
    if found:
        _keep(found, after)
    return len(found)


def _keep(found: dict[int, list[Row]], after: int) -> None:
    last = max(found)
    with write_transaction():
        if scanned_to() != after:
            return
        unpurged = Text.objects.filter(id__gt=after, id__lte=last).values_list("id", flat=True)
        Finding.objects.filter(text_id__gt=after, text_id__lte=last).delete()
        upsert(Finding, [row for text_id in unpurged for row in found[text_id]])
        upsert(Scan, [{"id": 1, "rules": _rules(), "last_text_id": last}], update=["rules", "last_text_id"])


def finish(progress: Callable[[int, int], None] | None = None) -> None:
    total, done = waiting().count(), 0
    while count := batch():
        done += count
        if progress:
            progress(min(done, total), total)


def gentle_batch() -> bool:
    """Rests for as long as it computed, so that pages in the same process get their turn."""
    began = time.thread_time()
    if scanned := batch():
        time.sleep(time.thread_time() - began)
    return bool(scanned)


def decide(value_digest: str, state: Verdict.State | None, *, by: str) -> None:
    """A state of None takes the verdict back."""
    with write_transaction():
        if state:
            fields = {"state": state, "actor": by, "at": timezone.now()}
            Verdict.objects.update_or_create(digest=value_digest, defaults=fields)
        else:
            Verdict.objects.filter(digest=value_digest).delete()
    audit_log.record(by, "finding", outcome=state or "reopened", target=value_digest)


def drop_spent_flags() -> None:
    """A flag has done its job once the value is gone. Only a dismissal outlives its findings."""
    holders = Finding.objects.filter(digest=OuterRef("digest"))
    spent = Verdict.objects.filter(~Exists(holders), state=Verdict.State.FLAGGED)
    if spent.exists():
        with write_transaction():
            spent.delete()
