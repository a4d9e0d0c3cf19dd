"""Ends calls quickly while the API is down, in every thread and process, and notices when it is back.

Failures alone prove nothing, as they may be a blip or the fault of one store. Once they have lasted
`OUTAGE_AFTER_SECONDS` with no answer between them, one caller checks with a small call to somewhere
else. Only if that fails too is there an outage. It is checked again every few seconds, and any answer
ends it.
"""

import time
from collections.abc import Callable

from django.conf import settings
from django.db.models.functions import Least

from console.api import errors
from console.api.client import STORES, Reader
from console.api.transport import Attempt
from console.models import Outage, Store

# How long a check may go unanswered before pages stop waiting for it.
_PAGE_WAITS_SECONDS = 2.0
_RECHECK_SECONDS = 2.0
# Failures further apart than this are unrelated, and no check takes longer.
_STALE_SECONDS = 60.0
_POLL_SECONDS = 0.05


def is_down() -> bool:
    outage = _current()
    if outage is None:
        return False
    return outage.confirmed or (_checking_for(outage) or 0) > _PAGE_WAITS_SECONDS


def cause_of(error: errors.ApiError) -> errors.ApiError:
    """`Down` if this failed read is part of an outage, so that the outage is reported once."""
    if _is_no_answer(error) and is_down():
        return errors.Down()
    return error


class Breaker:
    """A guard for one client. `checker` gives a client that tries once, with that timeout."""

    def __init__(self, checker: Callable[[float], Reader], *, for_page: bool) -> None:
        self._checker = checker
        self._for_page = for_page
        self._saw_failures = False

    def before(self, path: str, *, write: bool) -> None:
        outage = self._after_any_check()
        if outage and outage.confirmed:
            self._check_if_due(outage, path)
            outage = self._after_any_check()
        self._saw_failures = outage is not None
        if outage and outage.confirmed:
            raise errors.Down

    def after(self, attempt: Attempt) -> None:
        if _is_no_answer(attempt.error):
            self._saw_failures = True
            outage = _note_failure(began_at=time.time() - attempt.seconds)
            if outage and outage.failed_at - outage.since >= settings.OUTAGE_AFTER_SECONDS:
                self._check_if_due(outage, attempt.path)
        elif self._saw_failures:
            Outage.objects.all().delete()

    def _after_any_check(self) -> Outage | None:
        """Waits for the result of a check that someone else is making."""
        while True:
            outage = _current()
            seconds = _checking_for(outage) if outage else None
            if seconds is None:
                return outage
            if self._for_page and seconds > _PAGE_WAITS_SECONDS:
                raise errors.Down
            time.sleep(_POLL_SECONDS)

    def _check_if_due(self, outage: Outage, failed_path: str) -> None:
        now = time.time()
        if _is_ahead(outage.next_check_at):
            return
        timeout = settings.OUTAGE_CHECK_TIMEOUT
        if self._for_page and outage.confirmed:
            timeout = min(timeout, _PAGE_WAITS_SECONDS)
        unclaimed = Outage.objects.filter(next_check_at=outage.next_check_at)
        if not unclaimed.update(check_began_at=now, next_check_at=now + 2 * timeout):
            return
        if _answers(self._checker(timeout), failed_path):
            Outage.objects.all().delete()
        else:
            next_check_at = time.time() + _RECHECK_SECONDS
            Outage.objects.update(confirmed=True, check_began_at=None, next_check_at=next_check_at)


def _current() -> Outage | None:
    return Outage.objects.first()


def _is_ahead(moment: float) -> bool:
    """False for a moment so far ahead that a fast clock must have set it."""
    return 0 < moment - time.time() < _STALE_SECONDS


def _checking_for(outage: Outage) -> float | None:
    """The seconds that the check under way has taken, if there is one."""
    if outage.check_began_at is None or not _is_ahead(outage.next_check_at):
        return None
    return time.time() - outage.check_began_at


def _is_no_answer(error: errors.ApiError | None) -> bool:
    return isinstance(error, errors.Unavailable | errors.Unreachable)


def _note_failure(*, began_at: float) -> Outage | None:
    now = time.time()
    related = (began_at - _STALE_SECONDS, now + _STALE_SECONDS)
    Outage.objects.filter(confirmed=False).exclude(failed_at__range=related).delete()
    Outage.objects.bulk_create([Outage(id=1, since=began_at, failed_at=now)], ignore_conflicts=True)
    Outage.objects.update(since=Least("since", began_at), failed_at=now)
    return _current()


def _answers(api: Reader, failed_path: str) -> bool:
    """Asks for the list of stores, or for one store if it was the list that failed."""
    store_id = None
    if failed_path == STORES:
        store_id = Store.objects.order_by("error").values_list("id", flat=True).first()
    try:
        if store_id:
            api.store(store_id)
        else:
            api.ping()
    except errors.ApiError as error:
        return not _is_no_answer(error)
    return True
