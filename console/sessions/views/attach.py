"""Starting an idle session with stores attached, and what the API made of it."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from console import budget
from console.api import limits
from console.api.client import items
from console.api.errors import ApiError, NotFound
from console.api.records import Attachment, Page, session_request
from console.models import Role, Session, Store
from console.sessions import planners, snippets
from console.text.endings import from_editor
from console.thread_pool import parallel
from console.web import inputs
from console.web.access import Request, requires
from console.web.changes import attempt
from console.web.errors import Problem
from console.web.store_picker import picker


@requires(Role.EDITOR, "GET POST")
def new(request: Request) -> HttpResponse:
    data = inputs.params(request)
    stores = _attachments(request)
    chosen = {
        "agent_id": inputs.key(request.POST, "agent"),
        "environment_id": inputs.key(request.POST, "environment"),
    }
    title = request.POST.get("title", "").strip()
    context: dict[str, Any] = {**chosen, "session_title": title, "toolset": limits.AGENT_TOOLSET}
    try:
        context |= _choices()
    except ApiError as error:
        context |= {"problem": Problem.of(error), "unread": True}
    agent = next((agent for agent in context.get("agents", ()) if agent.id == chosen["agent_id"]), None)
    context["lacks_toolset"] = agent and not agent.reaches_stores
    warned = not context["lacks_toolset"] or data.get("warned") == chosen["agent_id"]
    if request.POST.get("do") == "start" and warned and "problem" not in context:
        result, context["problem"] = attempt(
            request, lambda: planners.attach(**chosen, title=title, stores=stores)
        )
        if result and result.complete:
            return redirect("attached", result.first.result_id)
    context |= {
        "attachments": stores,
        "stores": Store.objects.in_bulk([attached.store_id for attached in stores]),
        "picker": picker() if len(stores) < limits.SESSION_STORES else None,
        "limits": limits,
    }
    return render(request, "sessions/attach.html", context)


def _choices() -> dict[str, list[Any]]:
    api = budget.get_client()
    listings: dict[str, Callable[[], Iterable[Page[Any]]]] = {
        "agents": api.agents,
        "environments": api.environments,
    }
    found = parallel(lambda pages: sorted(items(pages()), key=lambda x: x.name.casefold()), listings.values())
    return dict(zip(listings, found, strict=True))


def _attachments(request: Request) -> list[Attachment]:
    """The form's stores, with the one just picked and without the one just removed."""
    data = inputs.params(request)
    wanted = [*request.POST.getlist("attached")[: 2 * limits.SESSION_STORES], inputs.key(data, "store")]
    ids = [key for key in dict.fromkeys(wanted) if "\0" not in key and key != data.get("remove")]
    known = set(Store.objects.filter(id__in=ids).values_list("id", flat=True))
    return [
        Attachment(
            store_id=key,
            access="read_write" if request.POST.get(f"access-{key}") == "read_write" else "read_only",
            mount_path="",
            instructions=from_editor("", request.POST.get(f"instructions-{key}", "")).strip(),
        )
        for key in ids
        if key in known
    ]


@requires(Role.EDITOR)
def attached(request: Request, session_id: str) -> HttpResponse:
    """Read from the API each time, as the console keeps no instructions."""
    if erased := Session.objects.filter(id=session_id, erased=True).first():
        return redirect(erased)
    try:
        session = budget.get_client().session(session_id)
    except NotFound:
        raise Http404 from None
    sent = session_request(session.agent.id, session.environment_id, session.title, session.attachments)
    context = {
        "session": session,
        "stores": Store.objects.in_bulk([attached.store_id for attached in session.attachments]),
        "snippets": {"Python": snippets.python(sent), "curl": snippets.curl(sent)},
        "toolset": limits.AGENT_TOOLSET,
    }
    return render(request, "sessions/attached.html", context)
