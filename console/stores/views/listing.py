"""The list of stores, and the store picker's options."""

from typing import Any

from django.db.models import F, Sum
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.mirror import coverage
from console.models import Role, Store, Workspace
from console.web import inputs, paging
from console.web.access import Request, requires
from console.web.store_picker import named, picker

_SORTS: dict[str, tuple[str, Any]] = {
    "written": ("Last write", F("last_write_at").desc(nulls_last=True)),
    "name": ("Name", Lower("name")),
    "memories": ("Memories", F("memory_count").desc()),
    "created": ("Newest", F("created_at").desc()),
}


@requires(Role.VIEWER, "GET POST")
def stores(request: Request) -> HttpResponse:
    """The filter is posted, as a store's name must stay out of URLs."""
    if not Workspace.get().started_at:
        return redirect("start")
    data = inputs.params(request)
    typed, sort, show = inputs.key(request.POST, "q"), inputs.key(data, "sort"), inputs.key(data, "show")
    found = named(typed).order_by(_SORTS.get(sort, _SORTS["written"])[1], "id")
    if show in ("active", "archived"):
        found = found.filter(archived_at__isnull=show == "active")
    context = {
        "page": paging.paged(request, found),
        "typed": typed,
        "sort": sort,
        "show": show,
        "sorts": {name: label for name, (label, _) in _SORTS.items()},
        "coverage": coverage.of(),
        **Store.objects.aggregate(memories=Sum("memory_count")),
    }
    return render(request, "stores/list.html#list" if request.htmx else "stores/list.html", context)


@requires(Role.VIEWER, "POST")
def pick(request: Request) -> HttpResponse:
    selected, typed = request.POST.getlist("store"), inputs.key(request.POST, "store_name")
    context = {"picker": picker(selected, typed=typed, many="many" in request.GET)}
    return render(request, "parts/store_picker.html#options", context)
