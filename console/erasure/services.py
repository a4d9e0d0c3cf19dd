"""What other features may use."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.erasure.person.requests import new_request
from console.erasure.person.subject import report_for
from console.web import store_picker

__all__ = ["new_request", "report_for", "start_page"]


def start_page(request: HttpRequest, *, terms: str, reference: str = "") -> HttpResponse:
    """The form for erasing text, filled in. A page can also post the same two fields to `new_erasure`."""
    context = {"terms": terms, "reference": reference, "picker": store_picker.picker(many=True)}
    return render(request, "erasure/terms/new.html", context)
