import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

from console.management.base import ApiCommand, usage_error
from console.transfer.export import Export, Failed, audited


class Command(ApiCommand):
    help = "Writes a store's memories, and optionally its history, to a ZIP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("store_id", metavar="ID")
        parser.add_argument("file", metavar="FILE.zip", type=Path)
        parser.add_argument("--history", action="store_true", help="add every version, as JSON lines")

    def run(self, **options: Any) -> None:
        store_id = options["store_id"]
        target = options["file"].resolve()
        if not target.parent.is_dir() or (target.exists() and not target.is_file()):
            usage_error("Name a file, in a folder that exists, to write the export to.")
        self.say("Reconciling the store.")
        try:
            with audited(store_id, by=self.actor), _whole_or_nothing(target) as file:
                export = Export(store_id, history=options["history"])
                file.writelines(export.chunks())
        except Failed as error:
            raise CommandError(f"Incomplete: nothing was exported. {error}") from None
        except KeyboardInterrupt:
            raise CommandError("Incomplete: nothing was exported, as the command was stopped.") from None
        except OSError as error:
            raise CommandError(f"The export could not be written: {error.strerror}.") from None
        history = f" Versions: {export.versions:,}." if export.history else ""
        self.show(f"Exported {store_id}. Memories: {len(export.memories):,}.{history}")


@contextmanager
def _whole_or_nothing(target: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes the target's name once it is on disk."""
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".export-", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)
