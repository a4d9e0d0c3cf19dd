"""Lists about links. Each is a card that another page loads, and a page of its own with the whole list."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from console.links import index, queries
from console.links.queries import Place
from console.mirror import tree
from console.models import Role, Store
from console.web import paging
from console.web.access import Request, open_store, requires, viewed

_IN_A_CARD = 10


@requires(Role.VIEWER)
def backlinks(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    context = _read(store_id)
    memory = get_object_or_404(context["store"].memories, id=memory_id)
    found = [] if memory.deleted_at or context["reading"] else queries.linking_to(memory)
    context["memory"] = tree.live(store_id).filter(id=memory_id).first()
    return _show(request, "links/backlinks.html", found, context)


@requires(Role.VIEWER)
def broken(request: Request, store_id: str) -> HttpResponse:
    context = _read(store_id)
    found = [] if context["reading"] else queries.broken(store_id)
    return _show(request, "links/broken.html", found, context)


@requires(Role.VIEWER)
def unlisted(request: Request, store_id: str) -> HttpResponse:
    context = _read(store_id)
    found = queries.Unlisted(None, []) if context["reading"] else queries.unlisted(store_id)
    return _show(request, "links/unlisted.html", found.memories, context | {"index": found.index_file})


def _read(store_id: str) -> dict[str, Any]:
    """Reads a part of what is unread. While `reading`, the card says how much is left, and asks again."""
    store: Store = open_store(store_id)
    unread = index.refresh(store_id, most=index.READ_FOR_A_PAGE)
    return {
        "store": store,
        "reading": unread if unread and index.readable(store_id).exists() else 0,
        "incomplete": bool(unread or store.error or not store.heads_synced),
    }


def _show(request: Request, template: str, found: list[Place], context: dict[str, Any]) -> HttpResponse:
    context["total"] = len(found)
    if request.htmx:
        return render(
            request, f"{template}#card", context | {"page": paging.paged(request, found, _IN_A_CARD)}
        )
    viewed(request, store_id=context["store"].id)
    return render(request, template, context | {"page": paging.paged(request, found)})
