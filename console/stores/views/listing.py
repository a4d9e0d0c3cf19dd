"""The list of stores, and the store picker's options."""

from typing import Any

from django.db.models import F, Sum
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import replace_url

from console.mirror import coverage
from console.models import Role, Store, Workspace
from console.stores import filters
from console.stores.forms import SHOWN, SORTS, StoreListForm
from console.web import paging, store_picker
from console.web.access import Request, requires
from console.web.forms import submitted

_ORDERS: dict[str, Any] = {
    "written": F("last_write_at").desc(nulls_last=True),
    "name": Lower("name"),
    "memories": F("memory_count").desc(),
    "created": F("created_at").desc(),
}


@requires(Role.VIEWER, "GET POST")
def stores(request: Request) -> HttpResponse:
    """The filter is posted, as a store's name must stay out of URLs."""
    if not Workspace.get().started_at:
        return redirect("start")
    options = StoreListForm(submitted(request)).options
    name_filter = filters.of(request)
    found = store_picker.named(name_filter.typed).order_by(_ORDERS[options["sort"] or "written"], "id")
    if options["show"]:
        found = found.filter(archived_at__isnull=options["show"] == "active")
    page = paging.paged(request, found)
    context = {
        "page": page,
        "filter": name_filter,
        "options": options,
        "shown": SHOWN,
        "sorts": SORTS,
        "coverage": coverage.of(),
        **Store.objects.aggregate(memories=Sum("memory_count")),
    }
    if not request.htmx:
        return render(request, "stores/list.html", context)
    state = options | {"filter": name_filter.key, "page": page.number}
    defaults = ("", "written", 1)
    url = reverse("stores", query={name: value for name, value in state.items() if value not in defaults})
    return replace_url(render(request, "stores/list.html#list", context), url)


@requires(Role.VIEWER, "POST")
def pick(request: Request) -> HttpResponse:
    options = store_picker.PickerForm(request.POST).options
    picker = store_picker.picker(options["store"], typed=options["store_name"], many=options["many"])
    context = {"picker": picker, "none_label": options["none_label"]}
    return render(request, "parts/store_picker.html#options", context)
