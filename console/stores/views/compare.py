"""Comparing any two stores, file by file."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.mirror import coverage, live
from console.models import Memory, Role
from console.plans.draft import Invalid
from console.stores.comparison import KINDS, Comparison
from console.stores.forms import ComparisonForm, FilePairForm
from console.web import diffs, paging, store_picker
from console.web.access import Request, open_store, part_of, requires, viewed


@requires(Role.VIEWER, "GET POST")
def stores(request: Request, store_id: str) -> HttpResponse:
    """The choice is posted, as the picker's filter holds a store's name."""
    store = open_store(store_id)
    picked = store_picker.picked(request.POST)
    if picked:
        return redirect(reverse("compare_stores", args=[store_id], query={"with": picked.id}))
    options = ComparisonForm(request.GET).options
    if not options["with"]:
        return render(request, "stores/compare.html", {"store": store, "picker": store_picker.picker()})
    other = open_store(options["with"])
    comparison = Comparison(store.id, other.id)
    shown = {options["show"]} if options["show"] else KINDS.keys() - {"same"}
    page = paging.paged(request, comparison.paths(shown))
    counts = comparison.counts()
    viewed(request, store_id=store.id)
    viewed(request, store_id=other.id)
    context = {
        "store": store,
        "other": other,
        "coverage": coverage.of([store.id, other.id]),
        "page": page,
        "pairs": comparison.pairs(page.items),
        "show": options["show"],
        "kinds": KINDS,
        "counts": counts,
        "differences": sum(counts.values()) - counts["same"],
    }
    return render(request, "stores/compare.html", context)


@requires(Role.VIEWER)
@part_of("compare_stores", "store_id")
def file(request: Request, store_id: str) -> HttpResponse:
    """Either side may be missing, and then counts as empty."""
    options = FilePairForm(request.GET).options
    first = _current_text(request, options["first"])
    second = _current_text(request, options["second"])
    context = {"diff": diffs.diff(first, second), "heading": "From the first store to the second"}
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
