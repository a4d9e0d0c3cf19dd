"""Opening a case."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.erasure import cases
from console.erasure.forms import StartForm
from console.models import Role
from console.plans.draft import Invalid
from console.web import store_picker
from console.web.access import Request, requires
from console.web.errors import Problem
from console.web.forms import submitted


@requires(Role.COMPLIANCE, "GET POST")
def new(request: Request) -> HttpResponse:
    """Other pages post `terms` alone, to fill in the form."""
    return _text(request, StartForm(submitted(request)))


def _text(request: Request, form: StartForm) -> HttpResponse:
    typed = form.options
    earlier = form.earlier()
    context = {"follows": earlier, "picker": store_picker.picker(typed["store"], many=True)}
    if request.method == "POST":
        context |= {"reference": typed["reference"], "terms": typed["terms"]}
    elif earlier:
        context |= {"reference": earlier.reference, "picker": store_picker.picker(earlier.scope, many=True)}
    if request.method == "POST" and typed["do"] == "find":
        try:
            if form.has_unknown_store():
                raise Invalid("One of the chosen stores no longer exists. Check the scope.")
            case = cases.open_text_case(
                reference=typed["reference"],
                terms=typed["terms"],
                scope=typed["store"],
                by=request.user.actor,
                follows=earlier,
            )
        except Invalid as error:
            context["problem"] = Problem.of(error)
        else:
            return redirect(case)
    return render(request, "erasure/terms/new.html", context)
