import json
from argparse import ArgumentParser
from typing import Any

from console import audit_log
from console.management.base import usage_error
from console.management.reading import ReadingCommand
from console.mirror.candidates import Query
from console.plans.draft import Invalid
from console.search import services
from console.search.listing import Listing, Place


class Command(ReadingCommand):
    help = "Lists the versions and stores that match the words on stdin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--history", action="store_true", help="include old versions and deleted memories"
        )
        parser.add_argument("--whole-words", action="store_true")
        parser.add_argument("--show", action="store_true", help="add the path and the matching lines")
        parser.add_argument("--json", action="store_true", help="print JSON lines")

    def run(self, **options: Any) -> None:
        text = self.read_stdin().strip()
        query = Query(text, options["history"], options["whole_words"], tuple(options["store"]))
        try:
            services.validate(query)
        except Invalid as error:
            usage_error(f"{error} The words come on stdin.")
        complete = self.prepare_copy(query.store_ids, cached=options["cached"])
        audit_log.record(self.actor, "search")
        listing = Listing(query, by=self.actor, show=options["show"], cached=options["cached"])
        for place in listing.places():
            if options["json"]:
                self._print_json(place, show=options["show"])
            else:
                self._print(place)
        if listing.error:
            self.say(f"Incomplete: old versions that the API could not confirm are left out. {listing.error}")
        self.finish(complete=complete and not listing.error)

    def _print_json(self, place: Place, *, show: bool) -> None:
        row: dict[str, Any] = {
            "store_id": place.store_id,
            "memory_id": place.memory_id,
            "version_id": place.version_id,
            "current": place.current,
        }
        if show:
            row["path"] = place.path
            row["lines"] = [{"number": number, "text": text} for number, text in place.lines]
        self.stdout.write(json.dumps(row))

    def _print(self, place: Place) -> None:
        cells = [place.store_id, place.memory_id, place.version_id, place.store_name, place.path]
        if not place.current:
            cells.append("(old version)")
        self.show("  ".join(filter(None, cells)))
        for number, text in place.lines:
            self.show(f"    {number}: {text}")
