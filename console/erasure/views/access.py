"""The page on which an officer reads a person's document, strikes passages out, and downloads it."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from console import audit_log
from console.api.errors import ApiError
from console.erasure.access import answering
from console.erasure.access.document import Document
from console.erasure.views.person import open_request
from console.mirror import coverage
from console.models import Erasure, Role, Store
from console.plans.draft import Invalid
from console.web import navigation
from console.web.access import Request, requires
from console.web.errors import Problem
from console.web.forms import KeyField, KeysField, OptionsForm

_NOT_MADE = "The document was not made"
_UNREAD = "The notes about them could not be read afresh. Nothing is lost, so try again later."


class DocumentForm(OptionsForm):
    do = KeyField()
    seen = KeyField()
    struck = KeysField()
    restored = KeysField()


@requires(Role.COMPLIANCE, "GET POST")
def document(request: Request, erasure_id: str) -> HttpResponse:
    try:
        return _document(request, open_request(erasure_id))
    except ApiError as error:
        cause = coverage.workspace_problem() or error
        context = {"title": _NOT_MADE, "problem": replace(Problem.of(error), message=f"{_UNREAD} {cause}")}
        return render(request, "errors/problem.html", context)


def _document(request: Request, case: Erasure) -> HttpResponse:
    context: dict[str, Any] = {"case": case}
    if request.method == "POST":
        try:
            return _act(request, case, DocumentForm(request.POST))
        except Invalid as error:
            context["problem"] = Problem.of(error)
    found = answering.read_document(case)
    places = [(each.store_id, each.memory_id) for entry in found.entries for each in entry.found]
    audit_log.record_shown(request.user.actor, places, where="document", target=case.id)
    context |= {
        "document": found,
        "open_count": answering.open_questions(found),
        "stores": Store.objects.in_bulk({store_id for store_id, _ in places}),
    }
    return render(request, "erasure/access/review.html", context)


def _act(request: Request, case: Erasure, form: DocumentForm) -> HttpResponse:
    sent = form.options
    if sent["do"] == "close":
        answering.close(case, by=request.user.actor)
        navigation.recount()
        return redirect(case)
    answering.choose(case, struck=sent["struck"], restored=sent["restored"])
    found = answering.read_document(case)
    answering.record_download(found, seen=sent["seen"], by=request.user.actor)
    return _file(found, as_json=sent["do"] == "json")


def _file(found: Document, *, as_json: bool) -> HttpResponse:
    if as_json:
        response = HttpResponse(found.as_json(), content_type="application/json")
    else:
        response = HttpResponse(found.as_html())
    name = f"personal-data-{found.case.id}.{'json' if as_json else 'html'}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
