from argparse import ArgumentParser
from typing import Any

from console.cleanup import mending
from console.cleanup.choosing import EXACT, Criteria
from console.cleanup.planners import prune
from console.links import services as links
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
        parser.add_argument(
            "--mend-links", action="store_true", help="also mend the links to what is deleted"
        )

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
        draft = prune(criteria)
        if options["mend_links"]:
            draft = mending.with_mends(draft)
        else:
            self._warn_of(links.breakage(draft.steps))
        self.carry_out(draft, apply=options["apply"])

    def _warn_of(self, breakage: links.Breakage) -> None:
        if breakage.links:
            memory_ids = ", ".join(sorted({link.memory_id for link in breakage.links}))
            self.say(
                f"Links that this breaks: {len(breakage.links):,}, in {memory_ids}. --mend-links mends them."
            )
