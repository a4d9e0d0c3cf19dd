"""Listing, starting, following and cancelling dreams. They are read from the API, never mirrored."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from console import budget
from console.api import limits
from console.api.client import items
from console.api.errors import ApiError, Forbidden, NotFound, Refused
from console.api.records import Dream
from console.mirror import live, sessions, sync
from console.models import Role, Session, Store
from console.plans.actions.agents import NO_DREAMS
from console.plans.draft import Draft, Invalid
from console.sessions import planners
from console.text.endings import from_editor
from console.thread_pool import parallel
from console.web import errors, inputs, paging
from console.web.access import Request, open_store, requires
from console.web.changes import attempt
from console.web.errors import Problem
from console.web.store_picker import picker

DEFAULT_MODEL = "claude-sonnet-5-5"
_PAGE = 50


def _newest(count: int) -> list[Dream]:
    try:
        return list(islice(items(budget.get_client().dreams()), count))
    # The API does not say which of these it answers for a preview that the organisation lacks.
    except (Forbidden, NotFound, Refused):
        raise Invalid(NO_DREAMS) from None


@requires(Role.VIEWER)
def dreams(request: Request) -> HttpResponse:
    try:
        found = _newest(max(1, inputs.whole_number(request.GET, "page")) * _PAGE + 1)
    except Invalid as error:
        return render(request, "sessions/dreams.html", {"no_access": error})
    page = paging.paged(request, found, _PAGE)
    stores = Store.objects.in_bulk({dream.input_store_id for dream in page.items})
    return render(request, "sessions/dreams.html", {"page": page, "stores": stores})


@requires(Role.EDITOR, "GET POST")
def new(request: Request) -> HttpResponse:
    if not (store_id := inputs.key(request.GET, "store")):
        if picked := Store.objects.filter(id=inputs.key(request.POST, "store")).first():
            return redirect(f"{request.path}?store={picked.id}")
        return render(request, "sessions/dream_store.html", {"picker": picker()})
    store, problem = open_store(store_id), None
    planners.check_dreamable(store)
    ticked = [key.replace("\0", "") for key in request.POST.getlist("session")]
    if request.method == "POST":
        result, problem = attempt(request, lambda: _plan(request, store, ticked))
        if result and result.complete:
            return redirect("dream", result.first.result_id)
    context = {
        "store": store,
        "ticked": ticked,
        "model": request.POST.get("model", DEFAULT_MODEL),
        "limits": limits,
    }
    try:
        context |= _candidates(store_id)
    except Invalid as error:
        return render(request, "sessions/dreams.html", {"no_access": error})
    except ApiError as error:
        problem = problem or Problem.of(error)
        context["others"] = Session.objects.filter(id__in=ticked[: limits.DREAM_SESSIONS])
    return render(request, "sessions/dream_new.html", context | {"problem": problem})


def _plan(request: Request, store: Store, ticked: list[str]) -> Draft:
    return planners.start_dream(
        store,
        session_ids=[*ticked, *request.POST.get("more", "").replace(",", " ").split()],
        model=request.POST.get("model", "").strip(),
        instructions=from_editor("", request.POST.get("instructions", "")).strip(),
    )


def _candidates(store_id: str) -> dict[str, list[Session]]:
    """The newest sessions with the store and without it. One more call shows whether dreams are allowed."""
    api = budget.get_client()
    jobs: list[Callable[[], list[Any]]] = [
        lambda: list(islice(items(api.sessions(store_id=store_id)), limits.DREAM_SESSIONS)),
        lambda: list(islice(items(api.sessions()), _PAGE)),
        lambda: _newest(1),
    ]
    own, recent, _ = parallel(lambda job: job(), jobs)
    sessions.keep([*own, *recent])
    own_ids = {session.id for session in own}
    # From the mirror, which withholds the titles that an erasure matched.
    rows = Session.objects.filter(id__in=[s.id for s in (*own, *recent)]).order_by("-created_at")
    return {"own": [s for s in rows if s.id in own_ids], "others": [s for s in rows if s.id not in own_ids]}


@requires(Role.VIEWER, "GET POST")
def dream(request: Request, dream_id: str) -> HttpResponse:
    if request.method == "POST" and request.user.role < Role.EDITOR:
        return errors.needs_role(request, Role.EDITOR)
    if request.htmx:
        return _poll(request, dream_id)
    found, problem = _read(dream_id), None
    if request.method == "POST":
        _, problem = attempt(request, lambda: planners.cancel_dream(found))
        if not problem:
            return redirect("dream", dream_id)
    context = {
        "dream": found,
        "problem": problem,
        "store": Store.objects.filter(id=found.input_store_id).first(),
        "output": _output(found),
        "sessions": Session.objects.in_bulk(found.session_ids),
    }
    return render(request, "sessions/dream.html", context)


def _poll(request: Request, dream_id: str) -> HttpResponse:
    """One failed call does not end the following."""
    try:
        found = _read(dream_id)
    except ApiError as error:
        return render(request, "sessions/dream.html#progress", {"trouble": error})
    if found.ended:
        return HttpResponseClientRefresh()
    return render(request, "sessions/dream.html#progress", {"dream": found})


def _read(dream_id: str) -> Dream:
    try:
        return budget.get_client().dream(dream_id)
    except NotFound:
        raise Http404 from None
    except Forbidden:
        raise Invalid(NO_DREAMS) from None


def _output(found: Dream) -> Store | None:
    """Mirrors the new store now, rather than when the list of stores is next read."""
    if not found.output_store_id:
        return None
    mirrored = Store.objects.filter(id=found.output_store_id)
    if found.ended_at and not mirrored.filter(caught_up_at__gte=found.ended_at).exists():
        sync.run([found.output_store_id])
        return mirrored.first()
    return mirrored.first() or live.store(found.output_store_id)
