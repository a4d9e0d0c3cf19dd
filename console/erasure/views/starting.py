"""Opening a case."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.erasure import cases
from console.erasure.forms import StartForm
from console.erasure.person import identifiers, requests
from console.erasure.person.forms import RequestForm
from console.models import Erasure, Role
from console.plans.draft import Invalid
from console.web import store_picker
from console.web.access import Request, requires
from console.web.errors import Problem
from console.web.forms import submitted


@requires(Role.COMPLIANCE, "GET POST")
def new(request: Request) -> HttpResponse:
    """Asks first what the case is about. Other pages post `terms` alone, to fill in the form for text."""
    start = StartForm(submitted(request))
    earlier = start.earlier()
    case_type = earlier.type if earlier else start.options["type"]
    if request.method == "POST" and start.options["do"] == "person":
        return _request_page(request, _filled_from_terms(start), Erasure.Type.PERSON, None)
    if case_type in (Erasure.Type.PERSON, Erasure.Type.ACCESS):
        return _person(request, Erasure.Type(case_type), earlier)
    if case_type == Erasure.Type.TEXT or request.method == "POST":
        return _text(request, start, earlier)
    return render(request, "erasure/new.html")


def _text(request: Request, form: StartForm, earlier: Erasure | None) -> HttpResponse:
    typed = form.options
    context: dict[str, Any] = {"follows": earlier}
    scope = typed["store"]
    if request.method == "POST":
        context |= {"reference": typed["reference"], "terms": typed["terms"]}
    elif earlier:
        context["reference"] = earlier.reference
        scope = earlier.scope
    if request.method == "POST" and typed["do"] == "find":
        try:
            if form.has_unknown_store():
                raise Invalid("One of the chosen stores no longer exists. Check the scope.")
            case = cases.open_text_case(
                reference=typed["reference"],
                terms=typed["terms"],
                scope=scope,
                by=request.user.actor,
                follows=earlier,
            )
        except Invalid as error:
            context["problem"] = Problem.of(error)
        else:
            return redirect(case)
    context["picker"] = store_picker.picker(scope, many=True)
    return render(request, "erasure/terms/new.html", context)


def _person(request: Request, request_type: Erasure.Type, earlier: Erasure | None) -> HttpResponse:
    if request.method != "POST":
        initial: dict[str, Any] = {"received_on": timezone.localdate()}
        if earlier:
            initial = {name: getattr(earlier, name) for name in ("reference", "received_on", "due_on")}
        return _request_page(request, RequestForm(initial=initial), request_type, earlier)
    form = RequestForm(request.POST)
    if form.is_valid():
        try:
            case = requests.new_request(
                form.person(),
                reference=form.cleaned_data["reference"],
                by=request.user.actor,
                request_type=request_type,
                received_on=form.cleaned_data["received_on"],
                due_on=form.cleaned_data["due_on"],
                follows=earlier,
            )
        except Invalid as error:
            form.add_error(None, str(error))
        else:
            cases.save_new([case])
            return redirect(case)
    return _request_page(request, form, request_type, earlier)


def _filled_from_terms(start: StartForm) -> RequestForm:
    """What cannot be sorted into the fields goes under Names, so that nothing typed is lost."""
    person = identifiers.new_person()
    try:
        identifiers.add_pasted(person, start.options["terms"])
    except Invalid:
        person.names = start.options["terms"].splitlines()
    initial: dict[str, Any] = {"reference": start.options["reference"], "received_on": timezone.localdate()}
    for name, values in asdict(person).items():
        if name in RequestForm.base_fields:
            initial[name] = "\n".join(values)
    return RequestForm(initial=initial)


def _request_page(
    request: Request, form: RequestForm, request_type: Erasure.Type, earlier: Erasure | None
) -> HttpResponse:
    return render(
        request, "erasure/person/new.html", {"form": form, "type": request_type, "follows": earlier}
    )
