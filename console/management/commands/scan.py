import json
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management import CommandError

from console import audit_log
from console.findings import printing, scanning
from console.management.reading import ReadingCommand
from console.models.findings import KIND_ORDER

FOUND_NEW = 3
_LINE = "{store_id}  {memory_id}  {version_id}  {kind}  {field} {start}-{end}"


class Command(ReadingCommand):
    help = (
        "Lists secrets, personal data, hidden characters and injection hints, by position and not by value."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--kind", action="append", default=[], choices=KIND_ORDER, help="only this kind; can be repeated"
        )
        parser.add_argument(
            "--new", action="store_true", help="only what no earlier --new printed; exit 3 if there is any"
        )
        parser.add_argument("--json", action="store_true", help="print JSON lines")

    def run(self, **options: Any) -> None:
        complete = self.prepare_copy(options["store"], cached=options["cached"])
        scanning.finish(lambda done, total: self.progress("Scanning texts", done, total))
        audit_log.record(self.actor, "scan")
        counts: Counter[str] = Counter()
        new = set()
        for occurrence in printing.occurrences(options["store"], options["kind"], only_new=options["new"]):
            counts[occurrence.line["kind"]] += 1
            self._print(occurrence.line, as_json=options["json"])
            if options["new"]:
                new.add(occurrence.key)
        # What could not be written has not been printed.
        self.stdout.flush()
        printing.remember(new)
        summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
        heading = "New" if options["new"] else "Found"
        self.say(f"{heading}: {summary or 'nothing'}. Names are not detected: use search.")
        if new:
            raise CommandError("There are new findings.", returncode=FOUND_NEW)
        self.finish(complete=complete)

    def _print(self, line: printing.Line, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(line))
        elif line["current"]:
            self.show(_LINE.format(**line))
        else:
            self.show(_LINE.format(**line) + "  (old version)")
