from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from console.api_check import services, throwaway
from console.api_check.probes import PROBES
from console.api_check.report import OUT_OF_REACH, Report
from console.management.base import INCOMPLETE, ApiCommand


class Command(ApiCommand):
    help = "Tries each behaviour of the API that the console relies on, in a store that it makes and deletes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--apply", action="store_true", help="run the check; without it, only preview")

    def run(self, **options: Any) -> None:
        if not options["apply"]:
            self._preview()
            return
        try:
            report = services.run_now(by=self.actor, progress=partial(self.progress, "Trying"))
            self._print(report)
        finally:
            self._name_stores_left()
        if report.outcome == "unsafe":
            raise CommandError("The console is not safe with this API.", returncode=INCOMPLETE)
        self.finish(complete=report.outcome == "done" and not services.with_store_left().exists())

    def _preview(self) -> None:
        self.show(f'This would create the store "{throwaway.NAME}", try these in it, and delete it:')
        for expected in PROBES.values():
            self.show(f"  {expected}")
        self.show(OUT_OF_REACH)
        self._name_stores_left()
        if settings.CONSOLE_READ_ONLY:
            self.say("Nothing was changed. CONSOLE_READ_ONLY is on, so --apply would be refused.")
        else:
            self.say("Nothing was changed. Add --apply to do it. No other store is touched.")

    def _print(self, report: Report) -> None:
        # The worst comes last, where a terminal leaves it in sight.
        for heading, results in reversed(report.sections):
            self.show(f"{heading} ({len(results)})")
            for result in results:
                self.show(f"  {result['expected']}")
                if result["note"]:
                    self.show(f"    {result['note']}")
            self.show("")
        self.show(OUT_OF_REACH)
        if report.check.store_id and not report.check.store_may_remain:
            self.show("The throwaway store was deleted.")
        self.show(f"{report.summary} {report.check.problem}".strip())

    def _name_stores_left(self) -> None:
        for check in services.with_store_left():
            store = check.store_id or f'"{throwaway.NAME}"'
            self.say(f"The throwaway store {store} may remain. The worker, or the next check, deletes it.")
