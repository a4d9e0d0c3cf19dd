"""Listing, starting, following and cancelling dreams."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from console.api import limits
from console.api.errors import ApiError
from console.api.records import Dream
from console.models import Role, Session, Store
from console.plans.draft import Draft, Invalid
from console.sessions import dreams, planners
from console.sessions.forms import DreamForm, StoreForm
from console.web import errors, paging, store_picker
from console.web.access import Request, open_store, requires
from console.web.changes import attempt
from console.web.editor import keeps_draft
from console.web.errors import Problem
from console.web.forms import posted

_PAGE = 50


@requires(Role.VIEWER)
def listing(request: Request) -> HttpResponse:
    try:
        found = dreams.newest(paging.page_number(request) * _PAGE + 1)
    except Invalid as error:
        return render(request, "sessions/dreams.html", {"no_access": error})
    page = paging.paged(request, found, _PAGE)
    stores = Store.objects.in_bulk({dream.input_store_id for dream in page.items})
    return render(request, "sessions/dreams.html", {"page": page, "stores": stores})


@requires(Role.EDITOR, "GET POST")
@keeps_draft("instructions")
def new(request: Request) -> HttpResponse:
    store_id = StoreForm(request.GET).options["store"]
    if not store_id:
        return _choose_store(request)
    store = open_store(store_id)
    planners.check_dreamable(store)
    form = DreamForm(posted(request))
    problem = None
    if form.is_valid():
        result, problem = attempt(request, lambda: _plan(store, form))
        if result and result.complete:
            return redirect("dream", result.first.result_id)
    ticked = form.options["session"] if form.is_bound else []
    context: dict[str, Any] = {"store": store, "form": form, "ticked": ticked, "limits": limits}
    try:
        context["candidates"] = dreams.candidates(store_id)
    except Invalid as error:
        return render(request, "sessions/dreams.html", {"no_access": error})
    except ApiError as error:
        problem = problem or Problem.of(error)
        known = Session.objects.filter(id__in=ticked[: limits.DREAM_SESSIONS])
        context["candidates"] = dreams.Candidates(own=[], others=list(known))
        context["unlisted"] = True
    return render(request, "sessions/dream_new.html", context | {"problem": problem})


def _choose_store(request: Request) -> HttpResponse:
    picked = store_picker.picked(request.POST)
    if picked:
        return redirect(reverse("new_dream", query={"store": picked.id}))
    return render(request, "sessions/dream_store.html", {"picker": store_picker.picker()})


def _plan(store: Store, form: DreamForm) -> Draft:
    return planners.start_dream(
        store,
        session_ids=form.session_ids(),
        model=form.options["model"].strip(),
        instructions=form.options["instructions"].strip(),
    )


@requires(Role.VIEWER, "GET POST")
def dream(request: Request, dream_id: str) -> HttpResponse:
    if request.method == "POST" and request.user.role < Role.EDITOR:
        return errors.needs_role(request, Role.EDITOR)
    if request.htmx:
        return _poll(request, dream_id)
    found = _read(dream_id)
    problem = None
    if request.method == "POST":
        _, problem = attempt(request, lambda: planners.cancel_dream(found))
        if not problem:
            return redirect("dream", dream_id)
    context = {
        "dream": found,
        "problem": problem,
        "store": Store.objects.filter(id=found.input_store_id).first(),
        "output": dreams.output_store(found),
        "sessions": Session.objects.in_bulk(found.session_ids),
    }
    return render(request, "sessions/dream.html", context)


def _poll(request: Request, dream_id: str) -> HttpResponse:
    """The page goes on polling after a call that failed."""
    try:
        found = _read(dream_id)
    except ApiError as error:
        return render(request, "sessions/dream.html#progress", {"trouble": error})
    if found.ended:
        return HttpResponseClientRefresh()
    return render(request, "sessions/dream.html#progress", {"dream": found})


def _read(dream_id: str) -> Dream:
    found = dreams.read(dream_id)
    if found is None:
        raise Http404
    return found
