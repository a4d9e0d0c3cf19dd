"""What `doctor` checks. Nothing here writes, not even to the rate budget."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from django.conf import settings
from django.core import checks
from django.db import Error, connection, connections
from django.utils import timezone

from console import actors, budget
from console.api import errors
from console.api.client import Reader
from console.api.transport import Connection, Transport
from console.db import schema
from console.models import Store, Workspace

_CLOCK_SECONDS = 60

_API_FIXES: dict[type[errors.ApiError], str] = {
    errors.BadKey: "The key may be mistyped, revoked or for another workspace.",
    errors.Forbidden: "Use a key of a workspace that has Managed Agents.",
    errors.NotFound: "Check that CONSOLE_API_URL is the API's address, without /v1.",
    errors.Refused: "Check CONSOLE_WORKSPACE_ID: a key for several workspaces needs it.",
    errors.Unreachable: "Check CONSOLE_API_URL, the network and HTTPS_PROXY.",
    errors.Unavailable: "Check CONSOLE_API_URL and, behind a proxy that inspects TLS, REQUESTS_CA_BUNDLE.",
}

_RIGHTS = """
    SELECT current_setting('server_encoding'), has_schema_privilege(current_schema(), 'CREATE'),
           NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema()
                       AND starts_with(tablename, 'console_') AND NOT pg_has_role(tableowner, 'USAGE'))
"""


class Result(NamedTuple):
    level: Literal["ok", "note", "problem"]
    message: str


def _ok(message: str) -> Result:
    return Result("ok", message)


def _note(message: str) -> Result:
    return Result("note", message)


def _problem(message: str) -> Result:
    return Result("problem", message)


def configuration() -> Iterator[Result]:
    found = checks.run_checks(tags=["console"])
    for message in found:
        yield Result(
            "problem" if message.is_serious() else "note", f"{message.msg} {message.hint or ''}".strip()
        )
    if not found:
        yield _ok("They are valid.")
    if settings.CONSOLE_READ_ONLY:
        yield _note("CONSOLE_READ_ONLY is on, so every change is refused.")


def data_folder() -> Iterator[Result]:
    folder = settings.CONSOLE_DATA_DIR
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        yield _problem(f"{nearest} is not a folder that this user can write to. Change CONSOLE_DATA_DIR.")
    elif nearest != folder:
        yield _note(f"{folder} does not exist yet. `serve` creates it.")
    else:
        yield _ok(f"{folder} can be written to.")


def database() -> Iterator[Result]:
    sqlite = connection.vendor == "sqlite"
    if sqlite and not all(os.path.exists(c.settings_dict["NAME"]) for c in connections.all()):  # noqa: PTH110
        yield _note(f"{connection.settings_dict['NAME']} does not exist yet. `serve` creates it.")
        return
    try:
        yield from _sqlite() if sqlite else _postgres()
        yield from _contents()
    except Error as error:
        fix = (
            "Check its permissions, or restore a backup." if sqlite else "Check DATABASE_URL and the server."
        )
        yield _problem(f"It cannot be used: {' '.join(str(error).split()).rstrip('.?')}. {fix}")


def _sqlite() -> Iterator[Result]:
    file = Path(connection.settings_dict["NAME"])
    connection.ensure_connection()
    yield _ok(f"SQLite opens {file}.")
    if shutil.disk_usage(file.parent).free < (needed := 2 * file.stat().st_size):
        yield _problem(f"Purging redacted text needs {needed / 1e6:,.0f} MB free beside it. Free some space.")


def _postgres() -> Iterator[Result]:
    with connection.cursor() as cursor:
        cursor.execute(_RIGHTS)
        encoding, may_create, owns = cursor.fetchone()
    yield _ok(f"PostgreSQL opens the database {connection.settings_dict['NAME']}.")
    if encoding != "UTF8":
        yield _problem(f"Its encoding is {encoding}. Create it again with `createdb -E UTF8 -T template0`.")
    if not (may_create and owns):
        yield _problem(
            "The role cannot create and replace tables. Make it the owner of the database and tables."
        )


def _contents() -> Iterator[Result]:
    if schema.from_later_release():
        yield _problem(schema.TOO_NEW)
    elif schema.behind():
        yield _note("Its tables are missing or from an earlier release. `serve` brings them up to date.")
    elif workspace := Workspace.objects.first():
        yield from _copy(workspace)
        if not actors.admins().exists():
            yield _note("There is no admin. Open the link that `serve` prints, or run `add_user`.")


def _copy(workspace: Workspace) -> Iterator[Result]:
    if workspace.is_sandbox != settings.CONSOLE_SANDBOX:
        holds, key = ("sample", "set") if workspace.is_sandbox else ("real", "not set")
        yield _problem(f"It holds {holds} data, but CONSOLE_API_KEY is {key}. Change that or DATABASE_URL.")
    if workspace.all_vanished:
        yield _problem(
            "Every known store has vanished. Check that the key is for the same workspace as before."
        )
    if unread := Store.objects.exclude(error="").count():
        yield _note(f"Stores that could not be read last time: {unread:,}. `sync` says why.")
    if workspace.purges > workspace.scrubbed:
        yield _note("Removed text may still be in its files. If this lasts, run `worker --once`.")


class _Unpaced:
    def acquire(self, *, write: bool) -> None:
        pass

    def pause(self, seconds: float, *, write: bool) -> None:
        pass


def api() -> Iterator[Result]:
    if settings.CONSOLE_SANDBOX:
        yield _note("CONSOLE_API_KEY is not set, so the console uses the sandbox. Set it in .env to connect.")
    elif any(message.is_serious() for message in checks.run_checks(tags=["console"])):
        yield _note("It was not tried. Mend the settings first.")
    else:
        link = Connection(settings.CONSOLE_API_URL, settings.CONSOLE_API_KEY, settings.CONSOLE_WORKSPACE_ID)
        yield from _calls(Reader(Transport(link, _Unpaced(), replace(settings.PAGE_RETRIES, attempts=1))))


def _calls(reader: Reader) -> Iterator[Result]:
    try:
        page = next(reader.stores())
    except errors.ApiError as error:
        parts = (str(error), _API_FIXES.get(type(error)), error.request_id and f"({error.request_id})")
        yield _problem(f"{budget.host()}: {' '.join(filter(None, parts))}")
        return
    yield _ok(f"{budget.host()} accepts the key. Stores: {len(page.items)}{' or more' * page.more}.")
    if (drift := abs((timezone.now() - page.server_time).total_seconds())) > _CLOCK_SECONDS:
        yield _note(f"This machine's clock is {drift:,.0f} s from the API's. Turn on time synchronisation.")
    try:
        next(reader.sessions())
    except errors.ApiError as error:
        yield _note(f"Sessions cannot be read, so agents show as ids. {error}")


CHECKS = {"Settings": configuration, "Data folder": data_folder, "Database": database, "API": api}
