import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from console.management.running import until_stopped
from console.sandbox import Sandbox


class Command(BaseCommand):
    help = "Runs the sandbox alone, for any SDK. It takes any key."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, required=True)
        parser.add_argument(
            "--empty", action="store_true", help="use a separate workspace without the sample data"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = "sandbox-empty.sqlite3" if options["empty"] else "sandbox.sqlite3"
        box = Sandbox(settings.CONSOLE_DATA_DIR / name, options["port"])
        if not options["empty"]:
            box.seed()
        try:
            box.start()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {options['port']}: {error}.") from None
        with until_stopped():
            self.stdout.write(f"The sandbox is at {box.url}")
            self.stdout.flush()
            threading.Event().wait()
