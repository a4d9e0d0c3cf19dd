"""What every command does first, and how it reports."""

import os
import sqlite3
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, Error, connection

from console import actors, budget
from console.api.errors import ApiError
from console.db import schema, sqlite, trouble
from console.management import release
from console.management.running import sigterm_as_ctrl_c
from console.mirror import scrub, sync
from console.models import Store, Workspace
from console.plans.draft import Invalid
from console.text.visible import plain

INCOMPLETE = 1
BAD_USAGE = 2
STDIN_MIB = 2


def usage_error(message: str) -> NoReturn:
    raise CommandError(message, returncode=BAD_USAGE)


def prepare_database() -> None:
    try:
        schema.migrate()
        if connection.vendor == "sqlite":
            sqlite.keep_copies_beside_database()
    except (DatabaseError, sqlite3.Error) as error:
        if trouble.explain(error) in (trouble.DAMAGED, trouble.FULL, trouble.FAILING):
            raise
        raise CommandError(f"The database cannot be used: {str(error).strip()}") from None
    if schema.from_later_release():
        raise CommandError(schema.TOO_NEW)
    if Workspace.get().is_sandbox != settings.CONSOLE_SANDBOX:
        holds = "real" if settings.CONSOLE_SANDBOX else "sample"
        usage_error(
            f"This database holds {holds} data, and the two never share one. Check DATABASE_URL and the key."
        )


@contextmanager
def built_in_sandbox() -> Iterator[None]:
    """Without a key, the API is a sandbox in this process. Several processes can share its file."""
    with ExitStack() as stack:
        if settings.CONSOLE_SANDBOX:
            # With a key, no command needs this whole server.
            from console.sandbox import Sandbox

            box = Sandbox(settings.CONSOLE_DATA_DIR / "sandbox.sqlite3")
            box.seed()
            settings.CONSOLE_API_URL = stack.enter_context(box).url
            sync.start()
        yield


class ConsoleCommand(BaseCommand):
    """Subclasses write `run`. `Invalid` is bad usage, and an `ApiError` a failure."""

    requires_system_checks = ["console"]

    def get_version(self) -> str:
        return release.NAME

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            with sigterm_as_ctrl_c():
                super().run_from_argv(argv)
            sys.stdout.flush()
        except KeyboardInterrupt:
            self.say("Incomplete: the command was stopped.")
            sys.exit(INCOMPLETE)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would fail again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(INCOMPLETE)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (Error, sqlite3.Error) as error:
            cause = trouble.explain(error)
            if not cause:
                raise
            raise CommandError(cause) from None

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        self.start(options)

    def start(self, options: dict[str, Any]) -> None:
        try:
            self.run(**options)
        except Invalid as error:
            usage_error(str(error))
        except ApiError as error:
            raise CommandError(f"{error} {error.request_id}".strip()) from None

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def say(self, message: str) -> None:
        """To stderr. Escapes in text from the API are made visible."""
        self.stderr.write(plain(message), style_func=str)

    def show(self, line: str) -> None:
        self.stdout.write(plain(line))

    def read_stdin(self) -> str:
        limit = STDIN_MIB * 2**20
        data = sys.stdin.buffer.read(limit + 1)
        if len(data) > limit:
            usage_error(f"The input is larger than {STDIN_MIB} MiB, so none of it was used. Split it up.")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            usage_error("The input is not UTF-8. Save it as UTF-8 and try again.")


class ApiCommand(ConsoleCommand):
    """A command that reads or changes memories."""

    # Whether `--store` narrows it.
    scoped: ClassVar[bool] = False
    _reported = ("", 0.0)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--sandbox", action="store_true", help="use the sample workspace (needs no key)")
        if self.scoped:
            parser.add_argument("--store", action="append", default=[], metavar="ID", help="only this store")

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.CONSOLE_SANDBOX and not options["sandbox"]:
            usage_error("CONSOLE_API_KEY is not set. Set it, or pass --sandbox to use the sample workspace.")
        if options["sandbox"] and not settings.CONSOLE_SANDBOX:
            usage_error(
                "--sandbox was given but CONSOLE_API_KEY is set. Unset the key to use the sample workspace."
            )
        prepare_database()
        self.actor = actors.system_actor()
        with built_in_sandbox():
            self.say(f"Using {budget.host()}.")
            try:
                self.start(options)
            finally:
                # There may be no worker to finish what this command purged.
                if scrub.owed() and not scrub.run():
                    self.say("The database is busy or full. Removed text stays in it until a worker runs.")

    def progress(self, label: str, done: int, total: int) -> None:
        last_label, last_time = self._reported
        if total and (label != last_label or done == total or time.monotonic() - last_time > 2):
            self._reported = (label, time.monotonic())
            self.say(f"{label}: {done:,} of {total:,}")

    def say_waiting(self, reason: str) -> None:
        self.say(f"Waiting for the API, and going on as soon as it answers. {reason}")

    def catch_up(self, store_ids: Sequence[str] = (), *, full: bool = False) -> sync.Outcome:
        """Says on stderr what could not be read."""
        label = "Reconciling stores" if full else "Catching up stores"
        outcome = sync.run(
            store_ids, full=full, progress=lambda done, total: self.progress(label, done, total)
        )
        self.report_unread(outcome)
        return outcome

    def report_unread(self, outcome: sync.Outcome) -> None:
        """Names on stderr what could not be read, and why. `finish` then sets the exit code."""
        for problem in outcome.problems():
            self.say(f"Incomplete: {problem}")

    def one_store(self, store_id: str, *, full: bool = False) -> Store:
        """The store, caught up, or else the command fails."""
        self.finish(complete=self.catch_up([store_id], full=full).complete)
        return Store.objects.filter(id=store_id).first() or usage_error("This store has been deleted.")

    def finish(self, *, complete: bool) -> None:
        if not complete:
            raise CommandError("The result is incomplete.", returncode=INCOMPLETE)
