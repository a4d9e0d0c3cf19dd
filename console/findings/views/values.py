"""What the detectors found: every value, and one value's places and actions."""

import math
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console import actors
from console.api.errors import ApiError
from console.findings import places, queries, services
from console.findings.forms import ActionForm, FilterForm
from console.findings.views import many
from console.mirror import coverage
from console.models import FoundValue, Role, Verdict
from console.models.findings import KINDS, Action
from console.text.detectors import decode_hidden
from console.web import errors, navigation, paging, store_picker
from console.web.access import Request, requires
from console.web.errors import Problem

_PAGE_SIZE = 25
_DECISIONS = {
    "dismiss": (Verdict.State.DISMISSED, "Dismissed. This value is no longer reported, in any store."),
    "flag": (Verdict.State.FLAGGED, "Flagged. It now shows to compliance under Findings."),
    "reopen": (None, "Open again."),
}


@requires(Role.VIEWER)
def listing(request: Request) -> HttpResponse:
    form = FilterForm(request.GET)
    options = form.options
    store_id = options["store"]
    found = form.findings()
    counts = queries.count_per_kind(found)
    shown = {kind: count for kind, count in counts.items() if options["kind"] in ("", kind)}
    total = sum(shown.values())
    last_page = max(1, math.ceil(total / _PAGE_SIZE))
    number = options["page"] or 1
    if number > last_page:
        # The last row of the last page has just been dismissed.
        return redirect(reverse("findings", query=form.query() | {"page": last_page}))
    digests = queries.digests_between(found, shown, (number - 1) * _PAGE_SIZE, number * _PAGE_SIZE)
    navigation.recount()
    least = Action.EXPECTED if options["state"] else Action.REPORT
    context = {
        "page": paging.Paged(digests, number, more=number < last_page),
        "groups": places.groups(digests, store_id=store_id, least=least),
        "total": total,
        "options": options,
        "kinds": [(kind, KINDS[kind], count) for kind, count in counts.items()],
        "flagged": queries.distinct_values(queries.selected(state=Verdict.State.FLAGGED)).count(),
        "picker": store_picker.picker([store_id]),
        "coverage": coverage.of([store_id] if store_id else ()),
        "unscanned": services.count_unscanned(),
    }
    if request.user.role >= Role.EDITOR and 1 < total <= many.MOST:
        context["everything"] = queries.stamp(queries.value_ids(found, kind=options["kind"]))
    return render(request, "findings/list.html", context)


@requires(Role.VIEWER, "GET POST")
def value(request: Request, value_id: str) -> HttpResponse:
    # A bookmark may name the value by its digest.
    bookmarked = FoundValue.objects.filter(digest=value_id).first()
    if bookmarked:
        return redirect(bookmarked, preserve_request=True)
    action = ActionForm(request.POST).options["do"]
    try:
        if action in _DECISIONS:
            return _decide(request, value_id, action)
        if action == "erase":
            return many.send_to_erasure(request, [value_id])
    except services.NeedsRole as refusal:
        return errors.needs_role(request, refusal.role)
    context = _masked_or_revealed(request, value_id, reveal=action == "reveal")
    if request.htmx:
        return render(request, "findings/value.html#value", context)
    context |= _spread(request, value_id)
    context["unscanned"] = services.count_unscanned()
    return render(request, "findings/value.html", context)


def _decide(request: Request, value_id: str, action: str) -> HttpResponse:
    state, message = _DECISIONS[action]
    services.decide(value_id, state, by=request.user)
    messages.success(request, message)
    return redirect(reverse("findings", query=FilterForm(request.GET).query()))


def _masked_or_revealed(request: Request, value_id: str, *, reveal: bool) -> dict[str, Any]:
    context: dict[str, Any] = {"value_id": value_id}
    try:
        sighting = services.reveal(value_id, by=request.user) if reveal else services.sight(value_id)
    except ApiError as error:
        return context | {"problem": Problem.of(error)}
    if sighting is None:
        return context
    if not reveal:
        return context | {"masked": sighting.masked}
    if sighting.finding.kind == "hidden":
        return context | {"revealed": decode_hidden(sighting.value)}
    return context | {"revealed": sighting.value}


def _spread(request: Request, value_id: str) -> dict[str, Any]:
    """The value's verdict and a page of its places, or nothing if it is gone."""
    digests = list(FoundValue.objects.filter(id=value_id).values_list("digest", flat=True))
    groups = places.groups(digests)
    if not groups:
        return {}
    group = groups[0]
    page = paging.paged(request, places.per_memory(group.value.digest), _PAGE_SIZE)
    return {
        "group": group,
        "page": page,
        "places": places.describe(group.value.digest, page.items),
        "decided_by": group.verdict and actors.name(group.verdict.actor),
    }
