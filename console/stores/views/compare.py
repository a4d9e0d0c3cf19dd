"""Comparing any two stores, file by file."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.mirror import coverage, live
from console.models import Memory, Role, Store
from console.plans.draft import Invalid
from console.stores import comparison
from console.web import diffs, inputs, paging
from console.web.access import Request, open_store, requires, viewed
from console.web.store_picker import picker


@requires(Role.VIEWER, "GET POST")
def stores(request: Request, store_id: str) -> HttpResponse:
    """The choice is posted, as the picker's filter holds a store's name."""
    store = open_store(store_id)
    if picked := Store.objects.filter(id=inputs.key(request.POST, "store")).first():
        return redirect(f"{request.path}?with={picked.id}")
    if not (other_id := inputs.key(request.GET, "with")):
        return render(request, "stores/compare.html", {"store": store, "picker": picker()})
    other, show = open_store(other_id), inputs.key(request.GET, "show")
    found = comparison.Comparison(store_id, other_id)
    shown = {show} if show in comparison.KINDS else comparison.KINDS.keys() - {"same"}
    page, counts = paging.paged(request, found.pairs(shown)), found.counts()
    for seen in (store_id, other_id):
        viewed(request, store_id=seen)
    context = {
        "store": store,
        "other": other,
        "coverage": coverage.of([store_id, other_id]),
        "page": page,
        "pairs": found.with_twins(page.items),
        "show": show if show in comparison.KINDS else "",
        "kinds": comparison.KINDS,
        "counts": counts,
        "differences": sum(counts.values()) - counts["same"],
    }
    return render(request, "stores/compare.html", context)


@requires(Role.VIEWER)
def file(request: Request, store_id: str) -> HttpResponse:
    """Either side may be missing, and then counts as empty."""
    old, new = (_current_text(request, inputs.key(request.GET, side)) for side in ("first", "second"))
    context = {"diff": diffs.diff(old, new), "heading": "From the first store to the second"}
    return render(request, "parts/diff.html", context)


def _current_text(request: Request, memory_id: str) -> str:
    if not memory_id:
        return ""
    memory = get_object_or_404(Memory.objects.select_related("head__text"), id=memory_id)
    head = None if memory.deleted_at else memory.head
    found = head if head and head.text else live.head(memory.store_id, memory_id)
    if found is None or found.content is None:
        raise Invalid("This memory has been deleted since the stores were compared. Reload the page.")
    viewed(request, store_id=memory.store_id, memory_id=memory_id)
    return found.content
