"""The audit log's page and its exports."""

import itertools
from typing import NamedTuple

from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from console.audit import entries, exports, queries
from console.audit.forms import GROUPS, ExportForm, FilterForm, TypedFilterForm
from console.models import Role, User
from console.plans.draft import Invalid
from console.web import store_picker
from console.web.access import Request, requires

_PAGE = 50


class PersonOption(NamedTuple):
    value: str
    name: str
    chosen: bool


@requires(Role.COMPLIANCE, "GET POST")
def log(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _to_permalink(request)
    form = FilterForm(request.GET)
    wanted = form.filter()
    rows = queries.newest(wanted, before=form.row("before"), limit=_PAGE + 1)
    context: dict[str, object] = {"entries": entries.describe(rows[:_PAGE]), "reference": wanted.reference}
    if len(rows) > _PAGE:
        context["older"] = rows[_PAGE - 1].id
    return _page(request, form, wanted.actor, context)


def _to_permalink(request: Request) -> HttpResponse:
    form = TypedFilterForm(request.POST)
    query = form.query()
    if query is None:
        context = {"unknown_reference": True, "reference": form.options["reference"]}
        return _page(request, form, form.options["person"], context)
    return redirect(reverse("audit", query=query))


def _page(request: Request, form: FilterForm, actor: str, context: dict[str, object]) -> HttpResponse:
    options = form.options
    context |= {
        "options": {name: str(value) for name, value in options.items() if value},
        "no_filters": QueryDict(),
        "people": _people(actor),
        "kinds": _kinds(),
        "picker": store_picker.picker([options["store"]]),
        "memory_id": options["memory"],
        "memory": entries.named_memories([options["memory"]]).get(options["memory"]),
    }
    return render(request, "audit/log.html", context)


def _people(chosen: str) -> list[PersonOption]:
    users = {user.actor: user.username for user in User.objects.only("username")}
    first_rows = queries.distinct("actor", prefix="system")
    found = []
    for actor, name in (users | entries.people(first_rows)).items():
        value = str(first_rows.get(actor, actor))
        found.append(PersonOption(value, name, chosen in (actor, value)))
    return sorted(found, key=lambda option: option.name.casefold())


def _kinds() -> dict[str, dict[str, str]]:
    """The action filter's options, by the heading that they stand under."""
    kinds = {}
    for group, (kind, verbs) in zip(GROUPS, entries.KINDS.items(), strict=True):
        kinds[kind] = {group: f"All {kind.lower()}", **verbs}
    others = queries.distinct("action").keys() - set(itertools.chain(*GROUPS.values()))
    if others:
        kinds["Other"] = {action: entries.verb(action) for action in sorted(others)}
    return kinds


@requires(Role.COMPLIANCE)
def export(request: Request) -> StreamingHttpResponse:
    form = ExportForm(request.GET)
    file_format = form.options["format"]
    if not file_format:
        raise Invalid("The format must be csv or jsonl.")
    name = f"audit-{timezone.now():%Y-%m-%d}.{file_format}"
    return StreamingHttpResponse(
        exports.chunks(form.filter(), file_format, by=request.user.actor),
        content_type=exports.CONTENT_TYPES[file_format],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
