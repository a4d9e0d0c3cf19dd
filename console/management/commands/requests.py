import json
from argparse import ArgumentParser
from typing import Any

from console.erasure import register
from console.erasure.standing import WAITS_FOR
from console.management.base import ApiCommand
from console.watch import services as watch


class Command(ApiCommand):
    help = "Catches up, and prints the register of privacy requests with the most urgent first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="one JSON object a line")

    def run(self, **options: Any) -> None:
        outcome = self.catch_up()
        watch.check_new()
        printed = 0
        for record in register.records():
            printed += 1
            if options["json"]:
                self.stdout.write(json.dumps(record))
            else:
                self.show(_line(record))
        self.say(f"Requests: {printed:,}.")
        self.finish(complete=outcome.complete)


def _line(record: dict[str, Any]) -> str:
    parts = [record["reference"], record["type"], record["status"]]
    if record["due_on"]:
        parts += [f"received {record['received_on']}", f"due {record['due_on']}"]
    if record["overdue"]:
        parts.append("OVERDUE")
    if record["waits_for"]:
        parts.append(f"waits for: {WAITS_FOR[record['waits_for']]}")
    return "  ".join(parts)
