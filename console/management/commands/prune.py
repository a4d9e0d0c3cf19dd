from argparse import ArgumentParser
from typing import Any

from console.cleanup.choosing import EXACT, Criteria
from console.cleanup.planners import prune
from console.management.base import usage_error
from console.management.planning import PlanCommand


class Command(PlanCommand):
    help = "Deletes a store's old or duplicate memories. Given both options, it deletes only old duplicates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("store", metavar="ID")
        parser.add_argument(
            "--older-than", type=int, metavar="DAYS", help="last written (not last used) longer ago than this"
        )
        parser.add_argument("--duplicates", action="store_true", help="exact copies; one of each stays")

    def run(self, **options: Any) -> None:
        older_than = options["older_than"]
        duplicates = EXACT if options["duplicates"] else ""
        if older_than is None and not duplicates:
            usage_error("Say what to prune: --older-than DAYS, --duplicates or both.")
        criteria = Criteria(options["store"], older_than=older_than, duplicates=duplicates)
        store = self.one_store(criteria.store_id)
        if older_than is not None:
            self.say("Age means last written, not last used: an agent may still read these memories.")
        if store.archived_at:
            self.say("This store is archived, so Undo cannot bring back what is deleted.")
        self.carry_out(prune(criteria), apply=options["apply"])
