"""Commands that open erasure cases and take them as far as they go."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager

from django.urls import reverse

from console.erasure import cases, runner
from console.erasure.receipts import Json
from console.management.base import ApiCommand
from console.mirror import sync
from console.models import Erasure


class ErasureCommand(ApiCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--apply", action="store_true", help="erase; without it, only preview")
        parser.add_argument("--json", action="store_true")

    @contextmanager
    def carried_out(self, opened: list[Erasure]) -> Iterator[None]:
        """Runs the cases. Afterwards, one that was never approved is cancelled, so that no term stays."""
        try:
            runner.finish(opened, report=self.progress, on_wait=self._say_waiting)
            yield
        finally:
            for case in opened:
                if not case.plans.exists():
                    cases.stop(case, by=self.actor)

    def _say_waiting(self, reason: str) -> None:
        self.say(f"Waiting for the API, and going on as soon as it answers. {reason}")

    def report_coverage(self, case: Erasure) -> bool:
        """Says what the preview could not read. True if it read everything."""
        outcome = sync.Outcome(failed=case.facts["unread"], list_error=case.facts["list_error"])
        self.report_unread(outcome)
        return outcome.complete

    def result_of(self, case: Erasure) -> Json:
        """The receipt, or what there is to say of a case that has none yet."""
        if case.state == Erasure.State.FINISHED and case.receipt:
            return dict(case.receipt)
        problem = "The case was cancelled."
        if case.plans.exists():
            problem = f"{case.waiting_reason} The case stays open, and `serve` or `worker` will finish it."
        elif case.waiting_reason:
            problem = case.waiting_reason
        return {"id": case.id, "reference": case.reference, "status": "incomplete", "problems": [problem]}

    def show_result(self, result: Json) -> None:
        headline = f"Erasure {result['reference']} is {result['status']}."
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
        if "id" in result:
            self.show(f"The case is at {reverse('erasure', args=[result['id']])} in the console.")
