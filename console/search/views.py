"""Search. Terms are posted, and results live at an opaque address for their owner."""

import re
from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect, replace_url

from console import audit_log
from console.mirror import authors, coverage, live, search, timelines
from console.mirror.candidates import Position, Query
from console.models import Erasure, Memory, Plan, Role, SavedSearch, Session, Store, Version
from console.plans.draft import Invalid
from console.search.services import query_of, saved_search
from console.web import inputs, store_picker
from console.web.access import Request, requires, viewed
from console.web.errors import Problem
from console.web.quotes import highlighted, quote

_OPTIONS = ("history", "whole_words", "store", "author", "since", "until")
_STORES_SHOWN = 10
_ID = re.compile(r"(?:memstore|mem|memver|sesn|drm)_[\w-]+|[0-9a-f]{24}", re.ASCII)


@requires(Role.VIEWER, "GET POST")
def form(request: Request) -> HttpResponse:
    text = request.POST.get("q", "").strip()
    options = {name: inputs.key(inputs.params(request), name) for name in _OPTIONS}
    if not text:
        return _page(request, "", options, {})
    if url := _url_of(text):
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    try:
        query = query_of(text, options)
    except Invalid as error:
        return _page(request, text, options, {"problem": Problem.of(error)})
    # Typing on rewrites one row, so that the beginnings of a name do not pile up.
    saved = request.htmx and saved_search(request, inputs.key(request.POST, "search"))
    saved = saved or SavedSearch(user_id=request.user.pk)
    saved.query, saved.options, saved.created_at = text, options, timezone.now()
    saved.save()
    audit_log.record(request.user.actor, "search", store_id=options["store"][:100])
    if not request.htmx:
        return redirect(saved)
    return replace_url(_page(request, text, options, _results(saved, query, None)), saved.get_absolute_url())


@requires(Role.VIEWER)
def results(request: Request, search_id: str) -> HttpResponse:
    saved = saved_search(request, search_id)
    if saved is None:
        return _page(request, "", {}, {"expired": True})
    after = _position(inputs.key(request.GET, "after"))
    found = _results(saved, query_of(saved.query, saved.options), after)
    if request.htmx and after:
        return render(request, "search/search.html#hits", found)
    return _page(request, saved.query, saved.options, found)


@requires(Role.VIEWER)
def count(request: Request, search_id: str) -> HttpResponse:
    saved = saved_search(request, search_id)
    found, more = search.count(query_of(saved.query, saved.options)) if saved else (0, True)
    return render(request, "search/search.html#count", {"found": found, "more": more})


@requires(Role.VIEWER)
def snippet(request: Request, search_id: str, version_id: str) -> HttpResponse:
    """An old version's matching lines, after the live check."""
    saved, version = saved_search(request, search_id), get_object_or_404(Version, id=version_id)
    checked = live.checked([version]).get(version_id) if saved else None
    viewed(request, store_id=version.store_id, memory_id=version.memory_id, version_id=version_id)
    quoted = saved and checked and quote(query_of(saved.query, saved.options).matcher, checked)
    return render(request, "parts/quote.html", {"quote": quoted})


def _url_of(text: str) -> str | None:
    key = text.strip("`'\"<>.,")
    if not _ID.fullmatch(key):
        return None
    if key.startswith("drm_"):
        return f"/dreams/{key}/"
    if key.startswith("sesn_"):
        return Session(id=key).get_absolute_url()
    found = (model.objects.filter(id=key).first() for model in (Store, Memory, Version, Erasure, Plan))
    return next((row.get_absolute_url() for row in found if row), None)


def _position(token: str) -> Position | None:
    time, _, version_id = token.partition("~")
    try:
        return datetime.fromisoformat(time), version_id
    except ValueError:
        return None


def _results(saved: SavedSearch, query: Query, after: Position | None) -> dict[str, Any]:
    found, matcher = search.page(query, after), query.matcher
    ids = [row.id for hit in found.hits for row in (hit.latest, hit.first)]
    versions = Version.objects.filter(id__in=ids).select_related("memory", "store", "text")
    entries = {entry.version.id: entry for entry in timelines.entries(list(versions))}
    hits = [
        {
            "latest": (latest := entries[hit.latest.id]),
            "first": entries.get(hit.first.id),
            "path": highlighted(matcher, latest.version.memory.path or "(redacted path)"),
            "quote": quote(matcher, latest.version) if latest.current else None,
        }
        for hit in found.hits
        if hit.latest.id in entries
    ]
    named = [] if after else list(islice(search.stores(query), _STORES_SHOWN + 1))
    return {
        "saved": saved,
        "hits": hits,
        "next": found.next and f"{found.next[0].isoformat()}~{found.next[1]}",
        "later_page": after is not None,
        "store_hits": [
            (
                store,
                highlighted(matcher, store.name),
                [highlighted(matcher, t) for t in store.texts[1:] if matcher.spans(t)],
            )
            for store in named[:_STORES_SHOWN]
        ],
        "more_stores": len(named) > _STORES_SHOWN,
        "coverage": coverage.of(query.store_ids),
    }


def _page(request: Request, text: str, options: Mapping[str, str], context: dict[str, Any]) -> HttpResponse:
    context |= {"q": text, "options": options}
    if request.htmx:
        return render(request, "search/search.html#results", context)
    context |= {"authors": authors.choices(), "picker": store_picker.picker([options.get("store", "")])}
    return render(request, "search/search.html", context)
