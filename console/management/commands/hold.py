from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from console.holds import placing
from console.management.base import ApiCommand, usage_error
from console.models import Memory, Store


class Command(ApiCommand):
    help = "Places a legal hold on stores or memories, or releases one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "ID"}
        parser.add_argument("--reference", required=True, metavar="R", help="a matter or ticket number")
        parser.add_argument("--store", help="hold these stores", **many)
        parser.add_argument("--memory", help="hold these memories", **many)
        parser.add_argument("--release", action="store_true", help="release the hold with this reference")
        parser.add_argument("--apply", action="store_true", help="make the change; without it, only preview")

    def run(self, **options: Any) -> None:
        reference = placing.required_reference(options["reference"])
        if options["release"] == bool(options["store"] or options["memory"]):
            usage_error("Give either --store or --memory to place a hold, or --release to release one.")
        if options["release"]:
            self._release(reference, apply=options["apply"])
        else:
            self._place(reference, options["store"], options["memory"], apply=options["apply"])

    def _place(self, reference: str, store_ids: list[str], memory_ids: list[str], *, apply: bool) -> None:
        if unknown := set(store_ids) - set(Store.objects.only("id").in_bulk(store_ids)):
            self.catch_up(sorted(unknown))
        if set(memory_ids) - set(Memory.objects.only("id").in_bulk(memory_ids)):
            self.catch_up()
        places = placing.places_of(store_ids, memory_ids)
        if not apply:
            self._preview("to hold", places)
            return
        # First, so that the hold is in force even while the API is down.
        placing.place(reference, places, by=self.actor)
        self._list("held", places)
        self.say("The hold is in force.")
        self.finish(complete=self.catch_up(sorted({place.store_id for place in places})).complete)

    def _release(self, reference: str, *, apply: bool) -> None:
        hold = placing.in_force(reference) or usage_error("No hold with that reference is in force.")
        places = list(hold.places.order_by("id").values_list("store_id", "memory_id"))
        if dropped := placing.dropped_on_release(hold):
            self.say(f"Expired versions that only this hold keeps, and that go with it: {dropped:,}.")
        if not apply:
            self._preview("to release", places)
            return
        placing.release(hold, by=self.actor)
        self._list("released", places)

    def _preview(self, state: str, places: Iterable[tuple[str, str]]) -> None:
        self._list(state, places)
        self.say("Nothing was changed. Add --apply to do it.")

    def _list(self, state: str, places: Iterable[tuple[str, str]]) -> None:
        for store_id, memory_id in places:
            self.show(f"{state}  {store_id}  {memory_id}".rstrip())
