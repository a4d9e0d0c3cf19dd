import threading
from argparse import ArgumentParser
from typing import Any

from console import worker
from console.management.base import ApiCommand
from console.management.running import until_stopped
from console.management.watch_key import require_lasting_watch_key


class Command(ApiCommand):
    help = "Runs plans, erasures and the sync."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--once", action="store_true", help="finish what is due, then exit")

    def run(self, **options: Any) -> None:
        require_lasting_watch_key()
        if options["once"]:
            worker.once()
            return
        with until_stopped():
            stop = threading.Event()
            worker.start(stop)
            stop.wait()
