"""Runs a check. It writes to the API without a plan, as it must send what the executor never would."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings

from console import audit_log, budget
from console.api.errors import ApiError
from console.api.writer import Writer
from console.api_check import throwaway
from console.api_check.probes import PROBES
from console.api_check.report import Report, Result, Verdict
from console.api_check.trial import Seen, Trial
from console.budget import Priority
from console.models import ApiCheck

# Whoever holds it is the only one at work on any check or any throwaway store.
LEASE = "api-check"
STOPPED = "It was stopped before its end."

Progress = Callable[[int, int], None]


def run(check: ApiCheck, progress: Progress | None = None) -> None:
    """Tries every probe, and deletes the store however that ends. The caller holds the lease."""
    api = _writer()
    check.state = ApiCheck.State.RUNNING
    check.host = budget.host()
    check.save()
    audit_log.record(check.by, "check_api", outcome="started", target=check.id)
    problem = STOPPED
    try:
        trial = Trial(api, throwaway.create(check, api))
        for probe in PROBES:
            check.results.append(_try(probe, trial))
            check.save(update_fields=["results"])
            if progress:
                progress(len(check.results), len(PROBES))
        problem = ""
    except ApiError as error:
        problem = _describe(error)
    finally:
        _delete_store(check, api)
        end(check, problem)


def end(check: ApiCheck, problem: str) -> None:
    check.state = ApiCheck.State.ENDED
    check.problem = problem
    check.save()
    audit_log.record(check.by, "check_api", outcome=Report(check).outcome, target=check.id)


def tidy_up() -> None:
    """Ends the checks whose process died, and deletes the stores that remain. The caller holds the lease."""
    for check in ApiCheck.objects.filter(state=ApiCheck.State.RUNNING):
        end(check, STOPPED)
    if settings.CONSOLE_READ_ONLY:
        return
    for check in ApiCheck.objects.exclude(store_sent_at=None):
        _delete_store(check, _writer())


def _writer() -> Writer:
    return Writer(budget.get_client(Priority.TASK).transport)


def _try(probe: Callable[[Trial], None], trial: Trial) -> Result:
    verdict = Verdict.AGREED
    note = ""
    try:
        probe(trial)
    except Seen as seen:
        verdict = seen.verdict
        note = str(seen)
    except ApiError as error:
        if error.affects_every_call:
            raise
        verdict = Verdict.UNTRIED
        note = _describe(error)
    return Result(name=probe.__name__, expected=PROBES[probe], verdict=verdict, note=note)


def _delete_store(check: ApiCheck, api: Writer) -> None:
    if check.store_may_remain:
        # The row goes on saying that the store may remain, so the result shows it and it is tried again.
        with suppress(ApiError):
            throwaway.delete(check, api)


def _describe(error: ApiError) -> str:
    if error.request_id:
        return f"{error} Request {error.request_id}."
    return str(error)
