"""The list of stores, and the picker that other forms use to choose among them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.mirror import coverage, prefilter
from console.models import Role, Store, Workspace
from console.web import inputs
from console.web.access import Request, requires

_SORTS: dict[str, tuple[str, Any]] = {
    "written": ("Last write", F("last_write_at").desc(nulls_last=True)),
    "name": ("Name", Lower("name")),
    "memories": ("Memories", F("memory_count").desc()),
    "created": ("Newest", F("created_at").desc()),
}
_PICKABLE = 100


def _named(typed: str) -> QuerySet[Store]:
    if typed.strip().startswith("memstore_"):
        return Store.objects.filter(id=typed.strip())
    return Store.objects.filter(prefilter.typed_words(typed, "name"))


@requires(Role.VIEWER, "GET POST")
def stores(request: Request) -> HttpResponse:
    """The filter is posted, as a store's name must stay out of URLs."""
    if not Workspace.get().started_at:
        return redirect("start")
    data = inputs.params(request)
    typed, sort, show = inputs.key(request.POST, "q"), inputs.key(data, "sort"), inputs.key(data, "show")
    found = _named(typed).order_by(_SORTS.get(sort, _SORTS["written"])[1], "id")
    if show in ("active", "archived"):
        found = found.filter(archived_at__isnull=show == "active")
    context = {
        "page": inputs.paged(request, found),
        "typed": typed,
        "sort": sort,
        "show": show,
        "sorts": {name: label for name, (label, _) in _SORTS.items()},
        "coverage": coverage.of(),
        **Store.objects.aggregate(memories=Sum("memory_count")),
    }
    return render(request, "stores/list.html#list" if request.htmx else "stores/list.html", context)


def picker(selected: Sequence[str] = (), *, typed: str = "", many: bool = False) -> dict[str, object]:
    """The `picker` of `parts/store_picker.html`, which posts `store`."""
    chosen = list(Store.objects.filter(id__in=[key.replace("\0", "") for key in selected]))
    others = list(
        _named(typed).exclude(id__in=[s.id for s in chosen]).order_by(Lower("name"))[: _PICKABLE + 1]
    )
    return {"chosen": chosen, "others": others[:_PICKABLE], "cut": len(others) > _PICKABLE, "many": many}


@requires(Role.VIEWER, "POST")
def pick(request: Request) -> HttpResponse:
    selected, typed = request.POST.getlist("store"), inputs.key(request.POST, "store_name")
    context = {"picker": picker(selected, typed=typed, many="many" in request.GET)}
    return render(request, "parts/store_picker.html#options", context)
