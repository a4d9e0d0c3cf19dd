"""Choosing memories to delete or move, in a store or among a search's results, and undoing that."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.cleanup import mending, planners, undo
from console.cleanup.choosing import Criteria
from console.cleanup.forms import PruneForm, PrunePresetForm
from console.cleanup.places import archived_store_ids
from console.links import services as links
from console.mirror import coverage, tree
from console.mirror.candidates import Query
from console.models import Plan, Role, Step, Store
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.search import services as search
from console.web import paging
from console.web.access import Request, open_store, requires
from console.web.errors import Problem
from console.web.forms import posted

_SUGGESTED_FOLDERS = 200
_LINKS_IN_A_PREVIEW = 10


@requires(Role.EDITOR, "GET POST")
def in_store(request: Request, store_id: str) -> HttpResponse:
    context = {
        "store": open_store(store_id),
        "folders": tree.first_folders(store_id, _SUGGESTED_FOLDERS),
        "coverage": coverage.of([store_id]),
    }
    return _choose(request, context, store_id=store_id)


@requires(Role.EDITOR, "GET POST")
def in_search(request: Request, search_id: str) -> HttpResponse:
    saved = search.saved_search(request, search_id)
    if saved is None:
        return redirect("search_results", search_id)
    query = search.query_of(saved.query, saved.options)
    return _choose(request, {"saved": saved, "coverage": coverage.of(query.store_ids)}, query=query)


@requires(Role.EDITOR)
def recent(request: Request, store_id: str) -> HttpResponse:
    context = {"store": open_store(store_id), "page": paging.paged(request, undo.recent(store_id), 10)}
    if request.htmx:
        return render(request, "cleanup/recent.html#list", context)
    return render(request, "cleanup/recent.html", context)


@requires(Role.EDITOR, "POST")
def undo_plan(request: Request, plan_id: str) -> HttpResponse:
    draft = undo.undo(get_object_or_404(Plan, id=plan_id))
    return redirect(executor.propose(draft, by=request.user.actor))


@requires(Role.EDITOR, "GET POST")
def broken_links(request: Request, plan_id: str) -> HttpResponse:
    """The links that a preview would break, and the offer to mend them."""
    plan = get_object_or_404(Plan, id=plan_id)
    if request.method == "POST":
        return redirect(mending.add(plan, by=request.user.actor))
    steps = plan.steps.all() if mending.can_add(plan) else plan.steps.none()
    links.catch_up(steps, glance=True)
    breakage = links.breakage(steps)
    archived = archived_store_ids()
    context = {
        "plan": plan,
        "breakage": breakage,
        "incomplete": steps.exists() and _may_be_behind(steps),
        "can_mend": any(link.store_id not in archived for link in breakage.links),
    }
    if request.htmx:
        context["page"] = paging.paged(request, breakage.links, _LINKS_IN_A_PREVIEW)
        return render(request, "cleanup/links.html#notice", context)
    return render(request, "cleanup/links.html", context | {"page": paging.paged(request, breakage.links)})


def _may_be_behind(steps: QuerySet[Step]) -> bool:
    """Whether the steps' stores may hold text that the mirror lacks."""
    unread = Store.objects.filter(coverage.MISSING, id__in=steps.values("store_id"))
    return unread.exists() or bool(coverage.workspace_problem())


def _choose(
    request: Request, context: dict[str, Any], *, store_id: str = "", query: Query | None = None
) -> HttpResponse:
    form = PruneForm(posted(request), initial=PrunePresetForm(request.GET).options, in_store=query is None)
    if form.is_valid():
        try:
            draft = _draft(form.cleaned_data, store_id, query)
            return redirect(executor.propose(draft, by=request.user.actor))
        except Invalid as error:
            context["problem"] = Problem.of(error)
    return render(request, "cleanup/prune.html", context | {"form": form})


def _draft(data: dict[str, Any], store_id: str, query: Query | None) -> Draft:
    criteria = Criteria(
        store_id,
        query,
        folder=planners.existing_folder(store_id, data.get("folder", "")),
        older_than=data["older_than"],
        duplicates=data["duplicates"],
        group=data["group"],
    )
    return planners.chosen_action(criteria, data["action"], to=data["to"], flatten=data["flatten"])
