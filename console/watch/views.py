"""Shortening, extending, declining and ending a watch."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.models import Erasure, Role
from console.models.watch import DEFAULT_DAYS
from console.watch import lifetime
from console.watch.forms import LengthForm
from console.web.access import Request, requires
from console.web.forms import posted


@requires(Role.COMPLIANCE, "GET POST")
def change(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure, id=erasure_id)
    watch = lifetime.describe(case)
    form = LengthForm(posted(request), initial={"days": watch["days"] or DEFAULT_DAYS})
    if form.is_valid():
        lifetime.set_days(case, form.cleaned_data["days"], by=request.user.actor)
        return redirect(case)
    if not lifetime.can_change(case):
        return redirect(case)
    return render(request, "watch/change.html", {"case": case, "watch": watch, "form": form})


@requires(Role.COMPLIANCE, "POST")
def end(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure, id=erasure_id)
    if lifetime.can_change(case):
        lifetime.set_days(case, 0, by=request.user.actor)
    return redirect(case)
