"""Moves a case forward until it needs a person or has its receipt. Each stage can be run again."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone

from console import budget
from console.api.errors import ApiError
from console.budget import Priority
from console.db import leases
from console.db.transactions import write_transaction
from console.erasure import cases, local, matches, receipts, verdict
from console.erasure.replanning import matcher_for
from console.mirror import occurrences, purge, scrub, sessions, sync
from console.models import Erasure, Plan
from console.plans import executor
from console.plans.draft import Invalid

State = Erasure.State
Report = Callable[[str, int, int], None]

DUE = (State.SEARCHING, State.ERASING, State.VERIFYING, State.CHECKING)
ROUNDS = 3
_RECONCILE_HOLDS = timedelta(minutes=15)


def advance(erasure: Erasure, *, wait: float = 0, report: Report | None = None) -> None:
    """Raises `leases.Busy` if the case is being worked on elsewhere."""
    with leases.hold(f"erasure:{erasure.id}", wait=wait):
        while True:
            erasure.refresh_from_db()
            if erasure.state not in DUE:
                return
            getattr(_Stages(erasure, report), erasure.state)()


class _Stages:
    """One method for each state that is due."""

    def __init__(self, erasure: Erasure, report: Report | None) -> None:
        self._erasure, self._report = erasure, report
        self._api = budget.get_client(Priority.TASK)
        self._reported_at = 0.0

    def searching(self) -> None:
        erasure = self._erasure
        outcome = self._sync("Catching up")
        with suppress(ApiError):
            sessions.active(self._api)
        self._preview(self._find(), outcome, after=State.SEARCHING)
        if erasure.state == State.CANCELLED:
            erasure.matches.all().delete()

    def erasing(self) -> None:
        for plan in self._erasure.plans.exclude(state=Plan.State.ENDED):
            executor.finish(plan, progress=self._progress("Erasing"))
        cases.move(self._erasure, to=State.VERIFYING)

    def verifying(self) -> None:
        erasure = self._erasure
        if erasure.receipt:
            return self._finish()
        as_of, outcome = self._read_everything()
        result = verdict.judge(erasure, self._find())
        erasure.refresh_from_db(fields=["stopped"])
        if not erasure.stopped:
            if result.again and erasure.plans.count() < ROUNDS + erasure.facts["previews"] - 1:
                with suppress(Invalid):
                    return self._another_round(result)
            if result.unseen.versions or result.unseen.stores:
                return self._preview(result.unseen, outcome, after=State.VERIFYING)
        transcripts = receipts.transcripts(erasure, self._api)
        with suppress(ApiError):
            # Titles that are cached only after the purge would bring a name back.
            sessions.catch_up(self._api)
        open_cases = local.purge(erasure)
        erasure.receipt = receipts.build(erasure, as_of, outcome, result.remaining, transcripts, open_cases)
        self._forget_terms()
        return self._finish()

    def checking(self) -> None:
        erasure = self._erasure
        if erasure.terms:
            erasure.facts.pop("reconciled_at", None)
            as_of, outcome = self._read_everything()
            remaining = verdict.judge(erasure, self._find()).remaining
            assert erasure.receipt
            erasure.receipt["checks"].append(receipts.check(erasure, as_of, outcome, remaining))
            self._forget_terms()
        scrub.run()
        cases.move(erasure, to=State.FINISHED)

    def _another_round(self, result: verdict.Verdict) -> None:
        written = {item["memory_id"]: item["version_ids"] for item in result.remaining}
        for match in result.again:
            match.writers = sorted({*match.writers, *matches.writers(written[match.memory_id])})
            match.save(update_fields=["writers"])
        cases.start_round(self._erasure, result.again)

    def _preview(self, found: occurrences.Occurrences, outcome: sync.Outcome, *, after: State) -> None:
        erasure = self._erasure
        matches.record(erasure, matcher_for(erasure), found)
        erasure.facts |= {
            "previews": erasure.facts.get("previews", 0) + 1,
            "read": len(outcome.read),
            "unread": outcome.failed,
            "list_error": outcome.list_error,
            "near_misses": found.near_misses,
            "near_miss_count": found.near_miss_count,
            "per_term": {str(position): count for position, count in found.per_term.items()},
        }
        cases.move(erasure, to=State.PREVIEW, only_from=[after])

    def _read_everything(self) -> tuple[datetime, sync.Outcome]:
        """Returns the time that the result holds for: the start, as a new version can be listed late.

        The first round reconciles. A later one lists only the heads again, which show a write at once.
        """
        facts, as_of = self._erasure.facts, timezone.now()
        last = facts.get("reconciled_at")
        if last and as_of - datetime.fromisoformat(last) < _RECONCILE_HOLDS:
            return as_of, self._sync("Catching up", heads=True)
        reconciled = self._sync("Reading every store again", full=True)
        if reconciled.complete:
            facts["reconciled_at"] = as_of.isoformat()
        outcome, failed = self._sync("Catching up"), reconciled.failed
        outcome.failed |= {store_id: failed[store_id] for store_id in outcome.read if store_id in failed}
        outcome.read = [store_id for store_id in outcome.read if store_id not in failed]
        return as_of, outcome

    def _sync(self, label: str, *, full: bool = False, heads: bool = False) -> sync.Outcome:
        return sync.run(self._erasure.scope, full=full, heads=heads, progress=self._progress(label))

    def _find(self) -> occurrences.Occurrences:
        return occurrences.find(matcher_for(self._erasure), self._erasure.scope)

    def _forget_terms(self) -> None:
        erasure = self._erasure
        with write_transaction():
            erasure.terms = []
            erasure.matches.update(content=None)
            cases.move(erasure, to=State(erasure.state))
            purge.owe_scrub()

    def _finish(self) -> None:
        erasure = self._erasure
        self._progress("Purging the console's own copies")(0, 1)
        assert erasure.receipt
        receipts.conclude(erasure.receipt, purged=scrub.run())
        cases.move(erasure, to=State.FINISHED)
        cases.log(erasure, erasure.actor, erasure.receipt["status"])

    def _progress(self, label: str) -> Callable[[int, int], None]:
        def note(done: int, total: int) -> None:
            if self._report:
                self._report(label, done, total)
            if time.monotonic() - self._reported_at > 0.5:
                self._reported_at = time.monotonic()
                with write_transaction():
                    Erasure.objects.filter(id=self._erasure.id).update(progress=[label, done, total])

        self._reported_at = 0
        note(0, 0)
        return note
