"""Asks the API which sessions are at work, since nothing else says cheaply which stores have changed.

A key that may not read sessions stops nothing: the sweep then finds every write.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from console import budget
from console.api.client import Reader
from console.api.errors import ApiError, Passing
from console.api.limits import PAGE_SIZE
from console.budget import Priority
from console.db.transactions import write_transaction
from console.mirror import live, schedule, sessions
from console.models import Attachment, Session, Store, Workspace
from console.thread_pool import batches

# The newest sessions are read again at each poll, as one may have resumed and stopped in between.
WATCHED_SESSIONS = 500
_AFTER_REFUSAL = timedelta(minutes=2)
_NEW_FOR = timedelta(minutes=10)
_FIRST_SYNC_CALLS = 1


def poll_recent() -> None:
    """Notices the sessions that are new, or that have changed."""
    # The first listing covers a month, and must not keep the running sessions waiting.
    priority = Priority.SESSIONS if Workspace.get().sessions_cursor else Priority.SESSION_STORES
    every = schedule.SESSIONS_EVERY
    api = budget.get_client(priority)
    try:
        sessions.read_recent(api, at_least=WATCHED_SESSIONS)
        _add_new_stores(api)
    except ApiError as error:
        every = _pause_after(error, every)
    calls = _pages(Session.objects.all()[:WATCHED_SESSIONS].count())
    Workspace.objects.update(sessions_due_at=schedule.next_poll(every, calls=calls))


def poll_running() -> None:
    """Notices the sessions that are running, or have stopped since the last poll."""
    every = schedule.RUNNING_EVERY
    api = budget.get_client(Priority.SESSIONS)
    were_running = set(Session.objects.filter(status__in=sessions.ACTIVE).values_list("id", flat=True))
    running: set[str] = set()
    try:
        running = {session.id for session in sessions.active(api)}
        _note(running=running, stopped=were_running - running)
        _add_new_stores(api)
    except ApiError as error:
        every = _pause_after(error, every)
    Workspace.objects.update(running_due_at=schedule.next_poll(every, calls=_pages(len(running))))


def _pages(count: int) -> int:
    return max(count - 1, 0) // PAGE_SIZE + 1


def _pause_after(error: ApiError, every: timedelta) -> timedelta:
    return every if isinstance(error, Passing) else _AFTER_REFUSAL


def _note(*, running: set[str], stopped: set[str]) -> None:
    now = timezone.now()
    for batch in batches(running | stopped):
        writable = Attachment.objects.filter(session_id__in=batch).exclude(access="read_only")
        with write_transaction():
            Store.objects.filter(id__in=writable.values("store_id")).update(session_at=now)
            # Asking how each one ended would cost a call. Any later reading of it says so.
            ended = Session.objects.filter(id__in=stopped.intersection(batch), status__in=sessions.ACTIVE)
            ended.update(status="idle")


def _add_new_stores(api: Reader) -> None:
    """Asks by id for the unknown stores of new sessions, as listing every store can take many minutes."""
    workspace = Workspace.get()
    if not workspace.listed_at or workspace.all_vanished:
        return
    now = workspace.sessions_cursor or timezone.now()
    at_work = Session.objects.filter(Q(created_at__gt=now - _NEW_FOR) | Q(status__in=sessions.ACTIVE))
    attached = Attachment.objects.filter(session__in=at_work).exclude(access="read_only")
    unknown = attached.exclude(Exists(Store.objects.filter(id=OuterRef("store_id"))))
    for store_id in set(unknown.values_list("store_id", flat=True)):
        if not Store.objects.filter(id=store_id).exists():
            _add_store(store_id, api)


def _add_store(store_id: str, api: Reader) -> None:
    store = live.store(store_id, api)
    with write_transaction():
        Store.objects.filter(id=store_id).update(session_at=timezone.now())
        if store is None:
            # It has been deleted, and must not be asked for at every poll.
            Attachment.objects.filter(store_id=store_id).delete()
    if store:
        budget.charge_to_idle(_FIRST_SYNC_CALLS)
