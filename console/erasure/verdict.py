"""Sorts what a verification pass found by what should happen to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from console.erasure.receipts import Remaining
from console.mirror import live
from console.mirror.occurrences import Occurrences
from console.models import Erasure, Match, Memory, Step, Version
from console.plans.actions.redact import UNLISTED

Choice = Match.Choice

NOT_PREVIEWED = "It appeared after the last preview, so nobody has decided on it."
LEFT = "It is in an archived store, where it could only be deleted, and was left."
NOT_REDACTED = "Every version of this memory was to be redacted, and these were not."
WRITTEN_BACK = "The text was written again while the erasure ran."


@dataclass
class Verdict:
    # Nobody has previewed these.
    unseen: Occurrences = field(default_factory=Occurrences)
    # The choice was carried out, but the text is there again.
    again: list[Match] = field(default_factory=list)
    # All of the above, and what a failure or a choice left behind.
    remaining: list[Remaining] = field(default_factory=list)


def judge(erasure: Erasure, found: Occurrences) -> Verdict:
    verdict = Verdict()
    decided = {(m.store_id, m.memory_id): m for m in erasure.matches.filter(approved=True)}
    failures = _failures(erasure)

    def place(key: tuple[str, str], version_ids: list[str]) -> bool:
        """True if it needs a preview."""
        match = decided.get(key)
        if match is None or match.choice == Choice.OTHER:
            reason = NOT_PREVIEWED
        else:
            store_failure = failures.get((key[0], "")) if _doomed(decided.get((key[0], ""))) else None
            reason = (
                failures.get(key) or store_failure or (LEFT if match.choice == Choice.LEAVE else WRITTEN_BACK)
            )
            verdict.again += [match] if reason == WRITTEN_BACK else []
        verdict.remaining.append(
            Remaining(store_id=key[0], memory_id=key[1], version_ids=version_ids, reason=reason)
        )
        return reason == NOT_PREVIEWED

    for store in found.stores:
        match = decided.get((store.id, ""))
        if not (match and match.choice == Choice.OTHER) and place((store.id, ""), []):
            verdict.unseen.stores.append(store)
    for memory_id, rows in found.versions.items():
        key = (rows[0].store_id, memory_id)
        others = set(decided[key].others) if key in decided else set()
        if (left := [row for row in rows if row.id not in others]) and place(key, [row.id for row in left]):
            verdict.unseen.versions[memory_id] = left
    verdict.remaining += _not_wholly_redacted(decided.values(), failures, verdict.remaining)
    verdict.remaining += _unlisted(erasure, {item["memory_id"] for item in verdict.remaining})
    return verdict


def _doomed(store_match: Match | None) -> bool:
    return store_match is not None and store_match.choice == Choice.DELETE


def _failures(erasure: Erasure) -> dict[tuple[str, str], str]:
    steps = Step.objects.filter(plan__erasures=erasure)
    failed = steps.filter(state=Step.State.FAILED, action=Step.Action.REDACT, code="refused")
    stopped = steps.filter(action=Step.Action.REPLAN).exclude(state=Step.State.DONE).exclude(code="unlisted")
    return {(step.store_id, step.memory_id): step.reason for step in [*failed, *stopped]}


def _not_wholly_redacted(
    decided: Iterable[Match], failures: dict[tuple[str, str], str], reported: list[Remaining]
) -> Iterator[Remaining]:
    """A memory that is wholly about the person must lose every version, whether or not it holds a term."""
    listed = {version_id for item in reported for version_id in item["version_ids"]}
    for match in decided:
        if match.named and match.memory_id and match.choice == Choice.DELETE:
            unredacted = Version.objects.filter(memory_id=match.memory_id, redacted_at=None)
            if left := sorted(set(unredacted.values_list("id", flat=True)) - listed - set(match.others)):
                reason = failures.get((match.store_id, match.memory_id), NOT_REDACTED)
                yield Remaining(
                    store_id=match.store_id, memory_id=match.memory_id, version_ids=left, reason=reason
                )


def _unlisted(erasure: Erasure, reported: set[str]) -> list[Remaining]:
    """While a memory's last change is not listed, versions that hold a term may be missing too."""
    waited = Step.objects.filter(plan__erasures=erasure, code="unlisted").values("memory_id")
    return [
        Remaining(store_id=memory.store_id, memory_id=memory.id, version_ids=[], reason=UNLISTED)
        for memory in Memory.objects.filter(id__in=waited).exclude(id__in=reported).select_related("head")
        if (live.awaits_deletion(memory) if memory.deleted_at else not (memory.head and memory.head.listed))
    ]
