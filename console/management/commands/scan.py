import json
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from console import audit_log
from console.findings import queries, scanning
from console.management.reading import ReadingCommand

_LINE = "{store_id}  {memory_id}  {version_id}  {kind}  {field} {start}-{end}"


class Command(ReadingCommand):
    help = (
        "Lists secrets, personal data, hidden characters and injection hints, by position and not by value."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON lines")

    def run(self, **options: Any) -> None:
        complete = self.prepare_copy(options["store"], cached=options["cached"])
        scanning.finish(lambda done, total: self.progress("Scanning texts", done, total))
        audit_log.record(self.actor, "scan")
        counts: Counter[str] = Counter()
        for occurrence in queries.every_occurrence(options["store"]):
            counts[occurrence["kind"]] += 1
            if options["json"]:
                self.stdout.write(json.dumps(occurrence))
            elif occurrence["current"]:
                self.show(_LINE.format(**occurrence))
            else:
                self.show(_LINE.format(**occurrence) + "  (old version)")
        summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
        self.say(f"Found: {summary or 'nothing'}. Names are not detected: use search.")
        self.finish(complete=complete)
