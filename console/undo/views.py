"""Undoing a session and restoring a store. Each leads to a plan's preview."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.budget import Priority
from console.mirror import timelines
from console.models import Role
from console.plans import executor
from console.plans.draft import Invalid
from console.undo import restore, session
from console.undo.drafting import Drafter
from console.web import inputs, paging
from console.web.access import Request, open_store, requires, viewed
from console.web.errors import Problem


@requires(Role.EDITOR, "POST")
def undo_session(request: Request, session_id: str) -> HttpResponse:
    return redirect(executor.propose(session.plan(session_id, Drafter(Priority.PAGE)), by=request.user.actor))


@requires(Role.EDITOR, "GET POST")
def restore_store(request: Request, store_id: str) -> HttpResponse:
    store, problem, typed = open_store(store_id), None, inputs.key(request.POST, "to")
    if request.method == "POST":
        try:
            draft = restore.plan(store_id, restore.valid_time(typed, in_utc=True), Drafter(Priority.PAGE))
            return redirect(executor.propose(draft, by=request.user.actor))
        except Invalid as error:
            problem = Problem.of(error)
    page = paging.paged(request, store.versions.prefetch_related("memory").order_by("-created_at", "-id"), 20)
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "problem": problem,
        "typed": typed,
        "now": timezone.now(),
        "page": page,
        "entries": [
            (e, (e.version.created_at - restore.TICK).isoformat()) for e in timelines.entries(page.items)
        ],
    }
    return render(request, "undo/restore.html", context)
