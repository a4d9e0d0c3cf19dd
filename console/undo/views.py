"""Undoing a session and restoring a store. Each leads to a plan's preview."""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.budget import Priority
from console.mirror import old_paths, timelines
from console.models import Role
from console.plans import executor
from console.plans.draft import Invalid
from console.undo import restore, session
from console.undo.drafting import Drafter
from console.undo.forms import RestoreForm
from console.web import paging
from console.web.access import Request, open_store, requires, viewed
from console.web.forms import posted

_CHANGES_A_PAGE = 20
_TICK = timedelta(microseconds=1)


@requires(Role.EDITOR, "POST")
def undo_session(request: Request, session_id: str) -> HttpResponse:
    draft = session.plan(session_id, Drafter(Priority.PAGE))
    return redirect(executor.propose(draft, by=request.user.actor))


@requires(Role.EDITOR, "GET POST")
def restore_store(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    form = RestoreForm(posted(request))
    if form.is_valid():
        try:
            draft = restore.plan(store_id, form.cleaned_data["time"], Drafter(Priority.PAGE))
            return redirect(executor.propose(draft, by=request.user.actor))
        except Invalid as error:
            form.add_error("to", str(error))
    newest_first = store.versions.prefetch_related("memory").order_by("-created_at", "-id")
    page = paging.paged(request, newest_first, _CHANGES_A_PAGE)
    # The versions of one memory share its row, so one check covers them all.
    checked = old_paths.check_memories({version.memory for version in page.items})
    entries = timelines.entries([version for version in page.items if version.memory in checked.items])
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "form": form,
        "now": timezone.now(),
        "page": page,
        "entries": [(entry, (entry.version.created_at - _TICK).isoformat()) for entry in entries],
    }
    return render(request, "undo/restore.html", context)
