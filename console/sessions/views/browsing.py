"""Sessions: the lists, what one wrote, and who may have read that."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import Count, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console import budget
from console.api.errors import ApiError
from console.budget import Priority
from console.mirror import coverage, histories, old_paths, schedule, sessions, timelines
from console.models import Attachment, Role, Session, Store, Version, Workspace
from console.sessions import undone
from console.sessions.forms import ReadOnForm, SessionListForm
from console.thread_pool import parallel
from console.undo import services as undo
from console.web import diffs, memory_frame, paging
from console.web.access import Request, open_store, part_of, requires, viewed
from console.web.errors import Problem
from console.web.paging import Paged

_STATUSES = ("running", "idle", "rescheduling", "terminated")
_PAGE = 50
_WRITES_PAGE = 20
# One request reads no more than this many of a store's sessions from the API.
_MOST_READ = 500


@requires(Role.VIEWER, "GET POST")
def listing(request: Request) -> HttpResponse:
    if not Workspace.get().started_at:
        return redirect("start")
    context = _list(request, None)
    agents = Session.objects.exclude(agent_id="").order_by().values_list("agent_id", "agent_name").distinct()
    context["agents"] = sorted(dict(agents).items(), key=lambda agent: agent[1])
    return render(request, "sessions/list.html", context)


@requires(Role.VIEWER, "GET POST")
def of_store(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    return render(request, "sessions/of_store.html", _list(request, store_id) | {"store": store})


def _list(request: Request, store_id: str | None) -> dict[str, Any]:
    """What `sessions/filtered.html` shows. Until it is full or none is left, the page posts to read on."""
    options = SessionListForm(request.GET).options
    lookups = {"status": options["status"], "agent_id": options["agent"]}
    found = sessions.newest_first().filter(**{name: value for name, value in lookups.items() if value})
    if store_id:
        found = found.filter(id__in=Attachment.objects.filter(store_id=store_id).values("session_id"))
    if options["wrote"]:
        found = sessions.that_wrote(found, store_id)
    problem = None
    stopped_at = None
    try:
        # The API would refuse a status that it does not know.
        status = options["status"] if options["status"] in _STATUSES else ""
        stopped_at = _read_sessions(request, [store_id], status)
    except ApiError as error:
        problem = Problem.of(error)
    return _table(request, found, stopped_at, store_id) | {
        "problem": problem,
        "coverage": coverage.of([store_id] if store_id else ()),
        "statuses": _STATUSES,
        "options": options,
        "filtered": any(options.values()) or paging.page_number(request) > 1,
    }


def _enough_for_page(request: Request) -> int:
    """How many sessions to read from the API: one more than this page and those before it hold."""
    return min(paging.page_number(request) * _PAGE + 1, _MOST_READ)


def _table(
    request: Request, found: QuerySet[Session], stopped_at: datetime | None, store_id: str | None = None
) -> dict[str, Any]:
    """What `sessions/table.html` shows. Sessions started up to `stopped_at` were not read from the API."""
    page = paging.paged(request, found.prefetch_related("attachments"), _PAGE)
    written = Version.objects.filter(actor_id__in=[session.id for session in page.items])
    if store_id:
        written = written.filter(store_id=store_id)
    attached = {row.store_id for session in page.items for row in session.attachments.all()}
    return {
        "page": page,
        "unread_until": stopped_at if stopped_at and not _ends_after(page, stopped_at) else None,
        "writes": dict(written.values_list("actor_id").annotate(Count("actor_id")).order_by()),
        "stores": Store.objects.in_bulk(attached),
        "undone": undone.last_undos([session.id for session in page.items]),
    }


def _ends_after(page: Paged[Session], time: datetime) -> bool:
    """Whether the page is full of sessions that were started after this time."""
    return page.more and all(session.created_at and session.created_at > time for session in page.items)


@requires(Role.VIEWER)
def session(request: Request, session_id: str) -> HttpResponse:
    found, error = sessions.look_up(session_id)
    written = sessions.writes(session_id).prefetch_related("memory").order_by("-created_at", "-id")
    page = paging.paged(request, written, _WRITES_PAGE)
    total = sessions.count_writes(session_id)
    if not total and not found.created_at:
        raise error or Http404
    attachments = list(Attachment.objects.filter(session_id=session_id).order_by("id"))
    for attached in attachments:
        schedule.note_open(attached.store_id)
    stores = Store.objects.in_bulk({row.store_id for rows in (attachments, page.items) for row in rows})
    checked = old_paths.check_memories({version.memory for version in page.items})
    viewed(request, target=session_id)
    context = {
        "session": found,
        "problem": error and Problem.of(error),
        "attachments": attachments,
        "stores": stores,
        "page": page,
        "entries": timelines.entries(page.items),
        "unchecked": checked.error,
        "total": total,
        "last_undo": undo.last_undo(session_id),
        "can_write": sessions.can_write(found),
        "coverage": coverage.of([attached.store_id for attached in attachments]),
    }
    return render(request, "sessions/session.html", context)


@requires(Role.VIEWER)
@part_of("session", "session_id")
def write(request: Request, session_id: str, version_id: str) -> HttpResponse:
    """One write as a diff. It loads as it comes into view, as old versions need a live check."""
    known = sessions.writes(session_id).filter(id=version_id).first()
    if known is None:
        return render(request, "sessions/write.html")
    frame = memory_frame.load(known.store_id, known.memory_id, known.id, _previous_id(known))
    if known.id not in frame.order:
        return render(request, "sessions/write.html")
    new = frame.version(known.id)
    # Asked again, as the check may have shown that the one before has expired.
    previous_id = _previous_id(known)
    previous = frame.version(previous_id) if previous_id and not frame.stale else None
    viewed(request, store_id=new.store_id, memory_id=new.memory_id, version_id=new.id)
    context: dict[str, Any] = {
        "version": new,
        "problem": frame.stale,
        "heading": replace(timelines.entries([new])[0], previous=previous).verb,
    }
    before = previous.content if previous else None
    if frame.may_show(new) and not new.redacted_at and (new.sha or before is not None):
        context |= {
            "diff": diffs.diff(before or "", new.content or ""),
            "whole": before is None and new.operation != "created",
            "old_path": previous and previous.path,
            "new_path": previous and previous.path and new.path,
        }
    return render(request, "sessions/write.html", context)


def _previous_id(version: Version) -> str:
    """The id of the version before this one, if that is certain."""
    for history in histories.of([version.memory_id]):
        for index, point in enumerate(history.points):
            if point.id == version.id and not history.doubt(index - 1):
                return history.points[index - 1].id
    return ""


@requires(Role.VIEWER, "GET POST")
def readers(request: Request, session_id: str) -> HttpResponse:
    """The API cannot list sessions by last use, and any old one may have resumed since the write.

    So the stores' sessions are read newest first, until the page is full or none is left. One request reads
    only so many, and the page then posts `until` to read on.
    """
    since = sessions.first_writes(session_id)
    if not since:
        get_object_or_404(Session, id=session_id)
    problem = None
    stopped_at = None
    try:
        stopped_at = _read_sessions(request, since)
    except ApiError as error:
        problem = Problem.of(error)
    context = _table(request, sessions.possible_readers(session_id, since), stopped_at)
    attached = Attachment.objects.filter(session_id=session_id).values_list("store_id", flat=True)
    context |= {"session_id": session_id, "problem": problem, "coverage": coverage.of([*since, *attached])}
    template = "sessions/readers.html#list" if request.htmx else "sessions/readers.html"
    return render(request, template, context)


def _read_sessions(request: Request, store_ids: Iterable[str | None], status: str = "") -> datetime | None:
    """Returns the time at or before which some sessions are still unread, if any are."""
    until = ReadOnForm(request.POST).options["until"]
    if until:
        # This can go on for many requests, so it leaves other pages their turns.
        read = partial(sessions.refresh, api=budget.get_client(Priority.TASK), most=_MOST_READ, until=until)
    else:
        read = partial(sessions.refresh, most=_enough_for_page(request))
    return max(filter(None, parallel(partial(read, status=status), store_ids)), default=None)
