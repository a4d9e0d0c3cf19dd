"""Checks of the key and the API."""

from collections.abc import Iterator
from dataclasses import replace

from django.conf import settings
from django.core import checks
from django.utils import timezone

from console import budget
from console.api import errors
from console.api.client import Reader
from console.api.transport import Connection, Transport
from console.management.diagnosis import database
from console.management.diagnosis.results import Result, note, ok, problem

_CLOCK_SECONDS = 60

_API_FIXES: dict[type[errors.ApiError], str] = {
    errors.BadKey: "The key may be mistyped, revoked or for another workspace.",
    errors.Forbidden: "Use a key of a workspace that has Managed Agents.",
    errors.NotFound: "Check that CONSOLE_API_URL is the API's address, without /v1.",
    errors.Refused: "A key for several workspaces needs CONSOLE_WORKSPACE_ID. Check the spend limit too.",
    errors.Unreachable: "Check CONSOLE_API_URL, the network and HTTPS_PROXY.",
    errors.Unavailable: "Check CONSOLE_API_URL and, behind a proxy that inspects TLS, REQUESTS_CA_BUNDLE.",
}


class _Unpaced:
    def acquire(self, *, write: bool) -> None:
        pass

    def pause(self, seconds: float, *, write: bool) -> None:
        pass


def check() -> Iterator[Result]:
    if settings.CONSOLE_SANDBOX:
        yield note("CONSOLE_API_KEY is not set, so the console uses the sandbox. Set it in .env to connect.")
    elif any(message.is_serious() for message in checks.run_checks(tags=["console"])):
        yield note("It was not tried. Mend the settings first.")
    else:
        link = Connection(settings.CONSOLE_API_URL, settings.CONSOLE_API_KEY, settings.CONSOLE_WORKSPACE_ID)
        yield from _calls(Reader(Transport(link, _Unpaced(), replace(settings.PAGE_RETRIES, attempts=1))))


def _explain(error: errors.ApiError) -> str:
    parts = [str(error)]
    if error.detail:
        parts.append(f"The API said: {error.detail}")
    if type(error) in _API_FIXES:
        parts.append(_API_FIXES[type(error)])
    if error.request_id:
        parts.append(f"({error.request_id})")
    return " ".join(parts)


def _calls(reader: Reader) -> Iterator[Result]:
    try:
        page = next(reader.stores())
    except errors.ApiError as error:
        yield problem(f"{budget.host()}: {_explain(error)}")
        return
    bound_to = database.bound_workspace_id()
    if bound_to and reader.transport.workspace_id not in ("", bound_to):
        yield problem(str(errors.WrongWorkspace()))
        return
    count = str(len(page.items))
    if page.more:
        count += " or more"
    yield ok(f"{budget.host()} accepts the key. Stores: {count}.")
    drift = abs((timezone.now() - page.server_time).total_seconds())
    if drift > _CLOCK_SECONDS:
        yield note(f"This machine's clock is {drift:,.0f} s from the API's. Turn on time synchronisation.")
    try:
        next(reader.sessions())
    except errors.ApiError as error:
        yield note(f"Sessions cannot be read, so agents show as ids. {error}")
