from typing import Any

from django.core.management import CommandError

from console.management import diagnosis, release
from console.management.base import INCOMPLETE, ConsoleCommand


class Command(ConsoleCommand):
    help = "Checks the settings, the database, the key and the API. It changes nothing."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.show(release.NAME)
        problems = 0
        for topic, check in diagnosis.CHECKS.items():
            for level, message in check():
                self.show(f"{level:9}{topic}: {message}")
                problems += level == "problem"
        if problems:
            raise CommandError(f"Problems found: {problems}.", returncode=INCOMPLETE)
