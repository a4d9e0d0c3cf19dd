from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from console import budget
from console.api.errors import ApiError
from console.management.base import ApiCommand
from console.mirror import sessions


class Command(ApiCommand):
    help = "Brings the local copy up to date."
    scoped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--full", action="store_true", help="also find redactions made elsewhere, and expiry"
        )

    def run(self, **options: Any) -> None:
        outcome = self.catch_up(options["store"], full=options["full"])
        # Sessions only put names to authors.
        with suppress(ApiError):
            if sessions.unknown_authors():
                sessions.catch_up(budget.get_client(budget.Priority.TASK))
        self.show(f"Stores up to date: {len(outcome.read):,} of {len(outcome.read) + len(outcome.failed):,}.")
        self.finish(complete=outcome.complete)
