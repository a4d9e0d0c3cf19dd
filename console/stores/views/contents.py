"""One store: its activity, deleted memories and folder tree."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import replace_url

from console.memories import services as memories
from console.mirror import authors, coverage, old_paths, timelines, tree
from console.models import Role, Store, Version
from console.stores import branches, filters
from console.stores.forms import OPERATIONS, ActivityForm, BranchForm
from console.web import paging
from console.web.access import Request, open_store, part_of, requires, viewed

_ACTIVITY_PAGE = 30


@requires(Role.VIEWER)
def activity(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    form = ActivityForm(request.GET)
    since, before = form.period()
    lookups = {"operation": form.options["operation"], "created_at__gte": since, "created_at__lt": before}
    found = Version.objects.filter(authors.written_by(form.options["author"]), store_id=store_id)
    found = found.filter(**{lookup: value for lookup, value in lookups.items() if value})
    page = paging.paged(
        request, found.prefetch_related("memory").order_by("-created_at", "-id"), _ACTIVITY_PAGE
    )
    checked = old_paths.check_memories({version.memory for version in page.items})
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "page": page,
        "unchecked": checked.error,
        "coverage": coverage.of([store_id], author=form.options["author"]),
        "entries": timelines.entries(page.items),
        "authors": authors.choices(store_id),
        "operations": OPERATIONS,
        "options": form.data,
        "filtered": any(form.options.values()) or page.number > 1,
    }
    return render(request, "stores/activity.html", context)


@requires(Role.VIEWER)
def deleted(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    found = store.memories.filter(deleted_at__isnull=False).order_by("-deleted_at", "id")
    page = paging.paged(request, found)
    checked = old_paths.check_memories(page.items)
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "page": page,
        "deleted": checked.items,
        "unchecked": checked.error,
        "successors": memories.successors(store_id, checked.items),
    }
    return render(request, "stores/deleted.html", context)


@requires(Role.VIEWER, "GET POST")
@part_of("store", "store_id")
def branch(request: Request, store_id: str) -> HttpResponse:
    """One page of one folder, or of the paths that match the filter."""
    store = get_object_or_404(Store, id=store_id)
    path_filter = filters.of(request)
    options = BranchForm(request.GET).options
    context: dict[str, Any] = {"store": store}
    if path_filter.typed and not options["folder"]:
        context["page"] = paging.paged(request, tree.matching(store_id, path_filter.typed), branches.PAGE)
        context["typed"] = path_filter.typed
        context["restores_filter"] = request.method == "GET"
    else:
        context |= _folder(request, store_id, options["folder"], options["selected"])
    response = render(request, "stores/tree.html", context)
    if request.method == "POST" and request.htmx.current_url:
        replace_url(response, filters.page_url(request, path_filter))
    return response


def _folder(request: Request, store_id: str, folder_id: str, selected_id: str) -> dict[str, Any]:
    path = tree.folder_path(store_id, folder_id)
    if path is None:
        return {"gone": True}
    selected = tree.live(store_id).filter(id=selected_id).first()
    return {
        "page": branches.page_of(store_id, path, number=paging.page_number(request), selected=selected),
        "selected": selected,
        "opened": {folder.path for folder in tree.ancestors(selected)} if selected else set(),
    }
