"""Checking that the API behaves as the console assumes."""

from contextlib import suppress

from django.conf import settings
from django.db.models import Q, QuerySet

from console.api_check import running
from console.api_check.report import Report
from console.db import leases
from console.db.transactions import write_transaction
from console.models import ApiCheck, Role
from console.plans.draft import Invalid
from console.plans.step_runner import refusal

State = ApiCheck.State


def latest() -> Report | None:
    check = ApiCheck.objects.order_by("-asked_at").first()
    if check is None:
        return None
    return Report(check)


def with_store_left() -> QuerySet[ApiCheck]:
    return ApiCheck.objects.filter(state=State.ENDED).exclude(store_sent_at=None)


def ask(*, by: str) -> None:
    """Leaves a check for the worker, unless one is under way."""
    _require_allowed(by)
    with write_transaction():
        if not ApiCheck.objects.exclude(state=State.ENDED).exists():
            ApiCheck.objects.create(by=by)


def run_now(*, by: str, progress: running.Progress) -> Report:
    _require_allowed(by)
    try:
        # Long enough for the lease of a killed process to run out.
        with leases.hold(running.LEASE, wait=settings.LEASE_SECONDS + 1):
            running.tidy_up()
            check = ApiCheck(by=by)
            running.run(check, progress)
    except leases.Busy:
        raise Invalid("Another check is under way. Try again when it has ended.") from None
    return Report(check)


def run_waiting(wait: float) -> None:
    waiting = ApiCheck.objects.filter(state=State.WAITING)
    if not waiting.exists():
        return
    with suppress(leases.Busy), leases.hold(running.LEASE, wait=wait):
        for check in waiting:
            if reason := refusal(check.by, Role.ADMIN):
                running.end(check, reason)
            else:
                running.run(check)


def tidy_up(wait: float) -> None:
    untidy = ApiCheck.objects.filter(Q(state=State.RUNNING) | Q(store_sent_at__isnull=False))
    if not untidy.exists():
        return
    with suppress(leases.Busy), leases.hold(running.LEASE, wait=wait):
        running.tidy_up()


def _require_allowed(by: str) -> None:
    if reason := refusal(by, Role.ADMIN):
        raise Invalid(reason)
