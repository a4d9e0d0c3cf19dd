"""What the detectors found: every value, and one value's places and actions."""

import re
from typing import Any

from django.contrib import messages
from django.db.models import Count, Max, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console import actors, audit_log
from console.api.errors import ApiError
from console.findings import queries, scanning
from console.findings.queries import Sighting
from console.mirror import coverage
from console.models import Memory, Role, Verdict, Version
from console.models.findings import KIND_ORDER
from console.plans.draft import Invalid
from console.text.detectors import KINDS, decode_hidden
from console.web import errors, inputs, navigation, paging, store_picker
from console.web.access import Request, requires
from console.web.errors import Problem

State = Verdict.State

_PAGE = 25
_GONE = "No version holds this value any more: it has been redacted or has expired."
_REVOKE = "Revoke this secret with whoever issued it first. Erasing it does not stop it from working."
_VERDICTS = {
    "dismiss": (State.DISMISSED, "Dismissed. This value will not be reported again, in any store."),
    "flag": (State.FLAGGED, "Flagged. It now shows to compliance under Findings."),
    "reopen": (None, "Open again."),
}


def _filters(request: Request) -> dict[str, str]:
    allowed = {"kind": list(KINDS), "state": State.values, "where": ["current"]}
    given = {name: inputs.key(request.GET, name) for name in (*allowed, "store")}
    return {name: value for name, value in given.items() if value and value in allowed.get(name, [value])}


@requires(Role.VIEWER)
def listing(request: Request) -> HttpResponse:
    options = _filters(request)
    store_id, kind = options.get("store", ""), options.get("kind")
    found = queries.selected(state=options.get("state", ""), store_id=store_id, current="where" in options)
    counts = queries.per_kind(found)
    of_kind = found.filter(rank=KIND_ORDER.index(kind)) if kind else found if counts else found.none()
    page = paging.paged(request, queries.values(of_kind), _PAGE)
    groups = queries.groups([digest for _, digest in page.items], store_id=store_id)
    navigation.recount()
    context = {
        "page": page,
        "groups": [(group, _labels(group.example.memory, group.example.store.name)) for group in groups],
        "options": options,
        "kinds": [(name, KINDS[name], count) for name, count in counts.items()],
        "flagged": queries.values(queries.selected(state=State.FLAGGED)).count(),
        "picker": store_picker.picker([store_id]),
        "coverage": coverage.of([store_id] if store_id else ()),
        "unscanned": scanning.waiting().count(),
    }
    return render(request, "findings/list.html", context)


def _labels(memory: Memory, store_name: str) -> dict[str, str]:
    path = memory.path or "(redacted path)"
    return {"store": queries.masked_label(store_name), "path": queries.masked_label(path)}


@requires(Role.VIEWER, "GET POST")
def value(request: Request, digest: str) -> HttpResponse:
    do = request.POST.get("do", "")
    if do in _VERDICTS:
        return _decide(request, digest, do)
    if do == "erase":
        return _to_erasure(request, digest)
    context: dict[str, Any] = {"digest": digest}
    try:
        context |= _shown(request, digest, reveal=do == "reveal")
    except ApiError as error:
        context["problem"] = Problem.of(error)
    if request.htmx:
        return render(request, "findings/value.html#value", context)
    group = next(iter(queries.groups([digest])), None)
    if group:
        page = paging.paged(request, _memories(digest), _PAGE)
        context |= {"group": group, "page": page, "places": _places(digest, page.items)}
        context["decided_by"] = group.verdict and actors.name(group.verdict.actor)
    return render(request, "findings/value.html", context | {"unscanned": scanning.waiting().count()})


def _shown(request: Request, digest: str, *, reveal: bool) -> dict[str, str]:
    sighting = queries.confirmed(digest)
    if sighting is None or not reveal:
        return {"masked": sighting.masked if sighting else ""}
    _audit_reveal(request, sighting)
    return {
        "revealed": decode_hidden(sighting.value) if sighting.finding.kind == "hidden" else sighting.value
    }


def _audit_reveal(request: Request, sighting: Sighting) -> None:
    version = sighting.version
    audit_log.record(
        request.user.actor,
        "reveal",
        target=sighting.finding.digest,
        store_id=version.store_id,
        memory_id=version.memory_id,
        version_id=version.id,
    )


def _memories(digest: str) -> QuerySet[Version, Any]:
    per_memory = queries.holders(digest).values("memory_id")
    return per_memory.annotate(count=Count("*"), last=Max("created_at")).order_by("-last", "memory_id")


def _places(digest: str, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each memory with its latest version that holds the value."""
    latest = queries.holders(digest).filter(created_at__in=[row["last"] for row in rows])
    versions = {version.memory_id: version for version in latest.select_related("memory", "store")}
    return [
        {"version": v, "count": row["count"], **_labels(v.memory, v.store.name)}
        | {"current": v.memory.head_id == v.id and not v.memory.deleted_at}
        for row in rows
        if (v := versions.get(row["memory_id"]))
    ]


def _decide(request: Request, digest: str, do: str) -> HttpResponse:
    # An editor must not take a finding off compliance's list.
    flagged = Verdict.objects.filter(digest=digest, state=State.FLAGGED).exists()
    role = Role.COMPLIANCE if flagged and do != "flag" else Role.EDITOR
    if request.user.role < role:
        return errors.needs_role(request, role)
    if not queries.holders(digest).exists():
        raise Http404
    state, said = _VERDICTS[do]
    scanning.decide(digest, state, by=request.user.actor)
    messages.success(request, said)
    return redirect(reverse("findings", query=_filters(request)))


def _to_erasure(request: Request, digest: str) -> HttpResponse:
    if request.user.role < Role.COMPLIANCE:
        return errors.needs_role(request, Role.COMPLIANCE)
    sighting = queries.confirmed(digest)
    if sighting is None:
        raise Invalid(_GONE)
    _audit_reveal(request, sighting)
    if sighting.finding.kind == "secret":
        messages.warning(request, _REVOKE)
    # A term is one line, and matches across line breaks but not across a blank line.
    terms = "\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", sighting.value))
    return render(request, "erasure/new.html", {"terms": terms, "picker": store_picker.picker(many=True)})
