"""A store's health and duplicates, and the stores that need attention."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from console.cleanup import duplicates, growth, upkeep
from console.cleanup.forms import AttentionForm, DuplicatesForm
from console.mirror import coverage, tree
from console.models import Memory, Role, Store
from console.text import similar
from console.web import diffs, paging
from console.web.access import Request, open_store, part_of, requires, viewed

_SHOWN = 5
_GROUPS_A_PAGE = 20
_LIMITS = {
    "large_bytes": upkeep.LARGE_BYTES,
    "stale_days": upkeep.STALE_DAYS,
    "rate_days": growth.RATE_DAYS,
    "near_percent": round(100 * similar.THRESHOLD),
}


@requires(Role.VIEWER)
def attention(request: Request) -> HttpResponse:
    clutter = AttentionForm(request.GET).options["show"] == "clutter"
    found: list[Any] = upkeep.cluttered() if clutter else upkeep.at_risk()
    page = paging.paged(request, found)
    context = {
        "clutter": clutter,
        "page": page,
        "stores": Store.objects.in_bulk([row.store_id for row in page.items]),
        "coverage": coverage.of(),
    }
    return render(request, "cleanup/attention.html", context | _LIMITS)


@requires(Role.VIEWER)
def health(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    totals = upkeep.totals(store_id)
    viewed(request, store_id=store_id)
    context = {
        "store": store,
        "condition": upkeep.condition(store),
        "chart": growth.chart(store),
        "totals": totals,
        "large": upkeep.large(store_id)[:_SHOWN] if totals["large"] else [],
        "stale": upkeep.stale(store_id)[:_SHOWN] if totals["stale"] else [],
    }
    return render(request, "cleanup/health.html", context | _LIMITS)


@requires(Role.VIEWER)
@part_of("store_health", "store_id")
def spares(request: Request, store_id: str) -> HttpResponse:
    """Loads apart, as in a full store it takes longer than the rest of the health page."""
    store = get_object_or_404(Store, id=store_id)
    context = {"store": store, "spares": duplicates.spare_counts(tree.live(store_id))[store_id]}
    return render(request, "cleanup/health.html#spares", context)


@requires(Role.VIEWER)
def memories(request: Request, store_id: str, large: bool) -> HttpResponse:
    store = open_store(store_id)
    listed = upkeep.large if large else upkeep.stale
    page = paging.paged(request, listed(store_id))
    viewed(request, store_id=store_id)
    return render(request, "cleanup/memories.html", {"store": store, "page": page, "large": large, **_LIMITS})


@requires(Role.VIEWER)
def groups(request: Request, store_id: str) -> HttpResponse:
    """The page comes first and the groups after it, as comparing a full store takes seconds."""
    near = DuplicatesForm(request.GET).options["near"]
    context = {"store": open_store(store_id), "near": near, **_LIMITS}
    if not request.htmx:
        return render(request, "cleanup/duplicates.html", context)
    found = duplicates.groups(store_id, near=near)
    viewed(request, store_id=store_id)
    context |= {
        "page": paging.paged(request, found, _GROUPS_A_PAGE),
        "groups": len(found),
        "spares": sum(len(group.spares) for group in found),
    }
    return render(request, "cleanup/duplicates.html#groups", context)


@requires(Role.VIEWER)
@part_of("duplicates", "store_id")
def difference(request: Request, store_id: str, keeper_id: str, memory_id: str) -> HttpResponse:
    live = tree.live(store_id).select_related("head__text")
    kept = get_object_or_404(live, id=keeper_id)
    spare = get_object_or_404(live, id=memory_id)
    viewed(request, store_id=store_id, memory_id=kept.id)
    viewed(request, store_id=store_id, memory_id=spare.id)
    return render(request, "parts/diff.html", {"diff": diffs.diff(_text(kept), _text(spare))})


def _text(memory: Memory) -> str:
    if memory.head is None:
        return ""
    return memory.head.content or ""
