from argparse import ArgumentParser
from functools import partial
from typing import Any

from console.budget import Priority
from console.management.planning import PlanCommand
from console.undo import restore
from console.undo.drafting import Drafter


class Command(PlanCommand):
    help = "Takes a store's memories back to what they were at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("store", metavar="ID")
        parser.add_argument("--to", required=True, metavar="TIME", help="with its zone: 2027-01-31T09:30Z")

    def run(self, **options: Any) -> None:
        drafter = Drafter(Priority.TASK, partial(self.progress, "Reading stores"))
        draft = restore.plan(options["store"], restore.valid_time(options["to"]), drafter)
        self.report_unread(drafter.outcome)
        if draft.facts["past_retention"]:
            self.say("Warning: that is over 30 days ago. A memory deleted since may have left no trace.")
        self.carry_out(draft, apply=options["apply"], complete=drafter.outcome.complete)
