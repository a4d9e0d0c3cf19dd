from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from console.management.base import usage_error
from console.management.planning import PlanCommand
from console.models import Memory, Plan
from console.thread_pool import batches
from console.transfer import entries
from console.transfer.planner import Facts, Import
from console.transfer.upload import Upload


class Command(PlanCommand):
    help = "Imports a ZIP, a folder or one file into a store."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("store_id", metavar="ID")
        parser.add_argument("source", metavar="ZIP_OR_FOLDER", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace memories whose text differs")
        parser.add_argument("--into", default="", metavar="FOLDER", help="put everything under this folder")
        parser.add_argument(
            "--keep-top-folder", action="store_true", help="keep a wrapping folder in the paths"
        )

    def run(self, **options: Any) -> None:
        upload = Upload(into=options["into"], keep_top_folder=options["keep_top_folder"])
        with ExitStack() as stack:
            _add(upload, options["source"], stack)
            planned = Import(self.one_store(options["store_id"]), upload, overwrite=options["overwrite"])
            plan = planned.propose(by=self.actor) if options["apply"] else planned.preview()
        for batch in batches(planned.facts["unchanged"]):
            for memory_id, path in Memory.objects.filter(id__in=batch).values_list("id", "path"):
                self.show(f"unchanged  {memory_id}  {path}")
        self._summarise(planned.facts)
        if isinstance(plan, Plan):
            self.apply(plan)
        else:
            self.carry_out(plan, apply=False)

    def _summarise(self, facts: Facts) -> None:
        self.say(
            f"Files: {facts['new']:,} new, {facts['changed']:,} changed, "
            f"{len(facts['unchanged']):,} unchanged, "
            f"{facts['refused']:,} refused, {facts['skipped']:,} skipped."
        )
        by_hand = {"edited": facts["edited"], "added": facts["added"], "removed": facts["removed"]}
        if changes := [f"{count:,} {how}" for how, count in by_hand.items() if count]:
            self.say(f"Since this export was made: {', '.join(changes)}.")
        if facts["has_history"]:
            self.say("The export's history is not imported. Each memory gets only its last text.")
        if facts["new"] > facts["room"]:
            self.say(f"The store has room for {facts['room']:,} more, so every new file is held back.")
        if facts["changed"] and not facts["overwrite"]:
            self.say("Add --overwrite to replace the memories that differ.")


def _add(upload: Upload, source: Path, stack: ExitStack) -> None:
    try:
        if source.is_dir():
            upload.add_folder(entries.of_folder(source, source.resolve().name))
        elif source.is_file():
            upload.add_file(source.name, stack.enter_context(source.open("rb")))
        else:
            usage_error("There is no ZIP, folder or file with that name.")
    except OSError as error:
        usage_error(entries.unreadable(error))
