"""Commands that open erasure cases and take them as far as they go."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.urls import reverse

from console.erasure import cases, follow_ups, no_match, receipts, runner, watching
from console.erasure.receipts import Json
from console.management.base import ApiCommand
from console.management.watch_key import require_lasting_watch_key
from console.mirror import sync
from console.models import Erasure
from console.models.erasure import Flags
from console.watch import services as watch


class ErasureCommand(ApiCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--apply", action="store_true", help="erase; without it, only preview")
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--may-be-absent", action="store_true", help="close a case even if something has no hit"
        )
        parser.add_argument(
            "--watch-days", type=int, metavar="N", help="how long to watch for it; 0 declines (default: 90)"
        )

    def start(self, options: dict[str, Any]) -> None:
        self._watch_days = options["watch_days"] if options["apply"] else None
        if options["apply"] and self._watch_days != 0:
            require_lasting_watch_key()
        super().start(options)

    def common_flags(self, options: dict[str, Any]) -> Flags:
        flags = Flags(apply=options["apply"])
        if options["may_be_absent"]:
            flags["may_be_absent"] = True
        return flags

    @contextmanager
    def carried_out(self, opened: list[Erasure], resumed: Sequence[Erasure] = ()) -> Iterator[None]:
        """Runs the cases. Afterwards, a new one that was never approved is cancelled, so no term stays."""
        together = [*opened, *resumed]
        try:
            for first in map(watching.first_case, together):
                if self._watch_days is not None and watch.can_change(first):
                    watch.set_days(first, self._watch_days, by=self.actor)
            runner.finish(together, report=self.progress, on_wait=self.say_waiting)
            if overtaken := list(follow_ups.overtaken_by(together)):
                runner.finish(overtaken, report=self.progress, on_wait=self.say_waiting)
            yield
        finally:
            for case in opened:
                if not case.plans.exists():
                    cases.stop(case, by=self.actor)

    def report_coverage(self, case: Erasure) -> bool:
        """Says what the preview could not read. True if it read everything."""
        outcome = sync.Outcome(failed=case.facts["unread"], list_error=case.facts["list_error"])
        self.report_unread(outcome)
        return outcome.complete

    def result_of(self, case: Erasure) -> Json:
        """The receipt, or what there is to say of a case that has none yet."""
        if case.state == Erasure.State.FINISHED and case.receipt:
            if case.facts.get("needs_confirming"):
                doubt = no_match.label(case).lower()
                self.say(f"Warning: {doubt} for {case.reference}. It waits for compliance to confirm that.")
            return receipts.as_json(case)
        problem = "The case was cancelled."
        if case.plans.exists():
            problem = f"{case.waiting_reason} The case stays open, and `serve` or `worker` will finish it."
        elif case.waiting_reason:
            problem = case.waiting_reason
        return {"id": case.id, "reference": case.reference, "status": "incomplete", "problems": [problem]}

    def show_result(self, result: Json) -> None:
        headline = f"Erasure {result['reference']} is {result['status']}."
        if result["status"] == "complete" and not any(result["hits"]):
            headline = f"Erasure {result['reference']} found nothing to erase."
        self.show(f"{result.get('notice', '')} {headline} {result.get('statement', '')}".strip())
        for name, count in result.get("counts", {}).items():
            if count:
                self.show(f"  {name.replace('_', ' ')}: {count:,}")
        unread = {item["store_id"]: item["reason"] for item in result.get("unread_stores", ())}
        self.report_unread(sync.Outcome(failed=unread))
        for item in result.get("remaining", ()):
            ids = filter(None, (item.get(key) for key in ("store_id", "memory_id", "session_id")))
            self.show(f"  {' '.join(ids)}: {item['reason']}")
        for problem in result["problems"]:
            self.show(f"  {problem}")
        if "watch" in result:
            self.show(f"  watch: {result['watch']['state']} {result['watch']['until'] or ''}".rstrip())
        if "id" in result:
            self.show(f"The case is at {reverse('erasure', args=[result['id']])} in the console.")
