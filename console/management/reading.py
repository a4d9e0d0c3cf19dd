"""Commands that answer from the console's copy, with or without catching it up first."""

from argparse import ArgumentParser
from collections.abc import Sequence

from django.db.models import Min
from django.utils.timesince import timesince

from console.management.base import ApiCommand
from console.mirror import coverage, sync
from console.models import Store, Workspace

_TIME = "%Y-%m-%d %H:%M:%S UTC"


class ReadingCommand(ApiCommand):
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--cached", action="store_true", help="make no API call, and use the copy as it is"
        )

    def prepare_copy(self, store_ids: Sequence[str], *, cached: bool) -> bool:
        """Catches up, or says how old the copy is. False if it lacks part of the scope."""
        if not cached:
            return self.catch_up(store_ids).complete
        stores = Store.objects.all()
        if store_ids:
            stores = stores.filter(id__in=store_ids)
        outcome = sync.Outcome()
        for store_id, error in stores.filter(coverage.MISSING).values_list("id", "error"):
            outcome.failed[store_id] = error or "Its first sync has not finished."
        for store_id in sorted(set(store_ids) - set(stores.values_list("id", flat=True))):
            outcome.failed[store_id] = "The console's copy does not have it."
        workspace = Workspace.get()
        if not store_ids and not workspace.listed_at:
            outcome.list_error = "Run `sync` first."
        elif not store_ids:
            outcome.list_error = workspace.list_error
        self.report_unread(outcome)

        oldest = stores.aggregate(caught_up=Min("caught_up_at"), reconciled=Min("reconciled_at"))
        if moment := oldest["caught_up"]:
            age = timesince(moment).replace("\xa0", " ")
            self.say(f"This answer is up to {age} old: writes since {moment:{_TIME}} may be missing.")
        if moment := oldest["reconciled"]:
            self.say(f"Old versions that were redacted elsewhere since {moment:{_TIME}} may still be listed.")
        return outcome.complete
