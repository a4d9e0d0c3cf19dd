"""Starting an idle session with stores attached, and what the API made of it."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from console import budget
from console.api import limits
from console.api.client import items
from console.api.errors import ApiError, NotFound
from console.api.records import Page, session_request
from console.models import Role, Session, Store
from console.plans.draft import Draft
from console.sessions import planners, snippets
from console.sessions.forms import AttachForm, StoreForm
from console.thread_pool import parallel
from console.web.access import Request, requires
from console.web.changes import attempt
from console.web.errors import Problem
from console.web.store_picker import picker


@requires(Role.EDITOR, "GET POST")
def new(request: Request) -> HttpResponse:
    form = AttachForm(request.POST if request.method == "POST" else _linked_store(request))
    attachments = form.attachments()
    problem = None
    choices = {}
    try:
        choices = _choices()
    except ApiError as error:
        problem = Problem.of(error)
    agent_id = form.options["agent"]
    lacks_toolset = any(
        agent.id == agent_id and not agent.reaches_stores for agent in choices.get("agents", ())
    )
    must_warn = lacks_toolset and form.options["warned"] != agent_id
    if form.options["do"] == "start" and not must_warn and not problem:
        result, problem = attempt(request, lambda: _plan(form))
        if result and result.complete:
            return redirect("attached", result.first.result_id)
    context = {
        "options": form.options,
        "choices": choices,
        "problem": problem,
        "lacks_toolset": lacks_toolset,
        "toolset": limits.AGENT_TOOLSET,
        "attachments": attachments,
        "stores": Store.objects.in_bulk(form.store_ids),
        "picker": picker() if len(attachments) < limits.SESSION_STORES else None,
        "limits": limits,
    }
    return render(request, "sessions/attach.html", context)


def _linked_store(request: Request) -> QueryDict:
    """A link may name a store to start with, and can set nothing else."""
    return QueryDict(urlencode(StoreForm(request.GET).options))


def _plan(form: AttachForm) -> Draft:
    return planners.attach(
        agent_id=form.options["agent"],
        environment_id=form.options["environment"],
        title=form.options["title"].strip(),
        stores=form.attachments(),
    )


def _choices() -> dict[str, list[Any]]:
    """The workspace's agents and environments, by name."""
    api = budget.get_client()
    listings: list[Iterable[Page[Any]]] = [api.agents(), api.environments()]
    agents, environments = parallel(_by_name, listings)
    return {"agents": agents, "environments": environments}


def _by_name(pages: Iterable[Page[Any]]) -> list[Any]:
    return sorted(items(pages), key=lambda found: found.name.casefold())


@requires(Role.EDITOR)
def attached(request: Request, session_id: str) -> HttpResponse:
    """Read from the API each time, as the console keeps no instructions."""
    erased = Session.objects.filter(id=session_id, erased=True).first()
    if erased:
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
