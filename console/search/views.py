"""Search. Terms are posted, and results live at an opaque address for their owner."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, replace_url

from console import audit_log
from console.mirror import authors, coverage, live
from console.mirror.candidates import Position, Query
from console.models import Role, SavedSearch, Version
from console.plans.draft import Invalid
from console.search import results as search_results
from console.search import services
from console.search.forms import ContinuationForm, FiltersForm, WordsForm, position_token
from console.text.matching import split_at_or
from console.web import store_picker
from console.web.access import Request, part_of, requires, viewed
from console.web.errors import Problem
from console.web.forms import submitted
from console.web.quotes import quote


@requires(Role.VIEWER, "GET POST")
def form(request: Request) -> HttpResponse:
    words = WordsForm(request.POST).options
    text = words["q"].strip()
    options = FiltersForm(submitted(request)).filters
    if not text:
        return _page(request, "", options, {})
    if url := services.url_of_id(text):
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    try:
        query = services.query_of(text, options)
    except Invalid as error:
        return _page(request, text, options, {"problem": Problem.of(error)})
    if not request.htmx:
        return redirect(services.save(request, text, options))
    saved = services.save(request, text, options, replacing=words["search"])
    response = _page(request, text, options, _results(request, saved, query, None))
    return replace_url(response, saved.get_absolute_url())


@requires(Role.VIEWER)
def results(request: Request, search_id: str) -> HttpResponse:
    saved = services.saved_search(request, search_id)
    if saved is None:
        return _page(request, "", {}, {"expired": True})
    after = ContinuationForm(request.GET).options["after"]
    context = _results(request, saved, services.query_of(saved.query, saved.options), after)
    if request.htmx and after:
        return render(request, "search/hits.html", context)
    return _page(request, saved.query, saved.options, context)


@requires(Role.VIEWER)
@part_of("search_results", "search_id")
def count(request: Request, search_id: str) -> HttpResponse:
    """The number of results, or a fragment that asks for the next stretch of them."""
    saved = services.saved_search(request, search_id)
    if saved is None:
        return render(request, "search/count.html")
    place = ContinuationForm(request.GET).options
    query = services.query_of(saved.query, saved.options)
    counted = search_results.count(query, place["after"], so_far=place["found"] or 0)
    context: dict[str, Any] = {"counted": counted}
    if counted.next:
        following = {"after": position_token(counted.next), "found": counted.found}
        context["count_url"] = reverse("search_count", args=[saved.id], query=following)
    return render(request, "search/count.html", context)


@requires(Role.VIEWER)
@part_of("search_results", "search_id")
def snippet(request: Request, search_id: str, version_id: str) -> HttpResponse:
    """An old version's matching lines, after the live check."""
    saved = services.saved_search(request, search_id)
    version = get_object_or_404(Version, id=version_id)
    quoted = None
    if saved and (checked := live.checked([version]).get(version_id)):
        quoted = quote(services.query_of(saved.query, saved.options).matcher, checked)
    viewed(request, store_id=version.store_id, memory_id=version.memory_id, version_id=version_id)
    return render(request, "parts/quote.html", {"quote": quoted})


def _results(request: Request, saved: SavedSearch, query: Query, after: Position | None) -> dict[str, Any]:
    page = search_results.page(query, after)
    shown = [(hit.version.store_id, hit.version.memory_id) for hit in page.hits]
    audit_log.record_shown(request.user.actor, shown, where="search")
    stores = [] if after else search_results.stores(query)
    sides = [side.replace('"', "") for side in split_at_or(query.text)]
    return {
        "saved": saved,
        "page": page,
        "next": position_token(page.next),
        "later_page": after is not None,
        "unchecked": page.error and Problem.of(page.error),
        "store_hits": stores[: search_results.STORES_SHOWN],
        "more_stores": len(stores) > search_results.STORES_SHOWN,
        "sides": sides,
        "erasure_terms": "\n".join(sides),
        "bulk_actions": services.bulk_actions,
        "coverage": coverage.of(query.store_ids, author=query.author),
    }


def _page(request: Request, text: str, options: Mapping[str, str], context: dict[str, Any]) -> HttpResponse:
    context |= {"q": text, "options": options}
    if request.htmx:
        return render(request, "search/results.html", context)
    context |= {"authors": authors.choices(), "picker": store_picker.picker([options.get("store", "")])}
    return render(request, "search/search.html", context)
