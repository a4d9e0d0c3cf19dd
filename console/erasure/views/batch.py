"""Going from one request to the next, and approving them together."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.erasure import batch, estimate
from console.models import Erasure, Role
from console.web import navigation
from console.web.access import Request, requires
from console.web.forms import KeysField, OptionsForm


class BatchForm(OptionsForm):
    # A case's id, a space, and what stands for the work that was shown.
    approve = KeysField()

    def seen(self) -> dict[str, str]:
        parts = (value.partition(" ") for value in self.options["approve"])
        return {case_id: seen for case_id, _, seen in parts}


@requires(Role.COMPLIANCE)
def next_request(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure.objects.exclude(due_on=None), id=erasure_id)
    return redirect(batch.next_after(case) or "erasure_batch")


@requires(Role.COMPLIANCE, "GET POST")
def approve_together(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _approve(request)
    items = batch.items(by=request.user.actor)
    ready = [item for item in items if item.is_ready]
    totals = [asdict(item.totals) for item in ready]
    context = {
        "items": items,
        "ready_count": len(ready),
        "totals": {name: sum(each[name] for each in totals) for name in (totals[0] if totals else ())},
        "for_admin_count": sum(item.needs_admin for item in ready),
        "estimate": estimate.of([match for item in ready for match in item.matches]),
        "is_full": len(items) == batch.MOST_AT_ONCE,
    }
    return render(request, "erasure/batch.html", context)


def _approve(request: Request) -> HttpResponse:
    seen = BatchForm(request.POST).seen()
    if not seen:
        messages.warning(request, "No request was ticked, so nothing was approved.")
        return redirect("erasure_batch")
    outcome = batch.approve(seen, by=request.user.actor)
    navigation.recount()
    if outcome.started:
        messages.success(request, f"Requests being erased: {outcome.started:,}. Each gets its own receipt.")
    if outcome.sent_to_admin:
        messages.success(request, f"Requests that now wait for an admin: {outcome.sent_to_admin:,}.")
    if outcome.stale:
        problem = (
            f"Requests that changed after you opened the page, and were not approved: {outcome.stale:,}."
        )
        messages.warning(request, problem)
        return redirect("erasure_batch")
    return redirect("erasures")
