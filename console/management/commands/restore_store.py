from argparse import ArgumentParser
from typing import Any

from console.management.reversing import ReversingCommand
from console.undo import restore


class Command(ReversingCommand):
    help = "Takes a store's memories back to what they were at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("store", metavar="ID")
        parser.add_argument("--to", required=True, metavar="TIME", help="with its zone: 2027-01-31T09:30Z")

    def run(self, **options: Any) -> None:
        drafter = self.drafter()
        draft = restore.plan(options["store"], restore.valid_time(options["to"]), drafter)
        self.name_unread(drafter)
        if draft.facts["past_retention"]:
            self.say("Warning: that is over 30 days ago. A memory deleted since may have left no trace.")
        self.carry_out(draft, apply=options["apply"], complete=drafter.complete)
