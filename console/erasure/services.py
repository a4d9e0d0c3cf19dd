"""What other features may use."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.erasure import cases
from console.models import Erasure
from console.models.erasure import Flags
from console.web import store_picker


def start_page(request: HttpRequest, *, terms: str, reference: str = "") -> HttpResponse:
    """The form for erasing text, filled in. A page can also post the same two fields to `new_erasure`."""
    context = {"terms": terms, "reference": reference, "picker": store_picker.picker(many=True)}
    return render(request, "erasure/terms/new.html", context)


def erase_unattended(*, reference: str, terms: str, scope: Iterable[str], by: str) -> Erasure:
    """Opens a case that the worker takes to its receipt with nobody's approval. It deletes no memory."""
    flags = Flags(apply=True, may_be_absent=True)
    return cases.open_text_case(reference=reference, terms=terms, scope=scope, by=by, flags=flags)
