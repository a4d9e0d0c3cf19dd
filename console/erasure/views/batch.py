"""Going from one request to the next, and approving them together."""

from dataclasses import fields
from functools import cache, partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import date
from django.template.loader import render_to_string
from django_htmx.http import HttpResponseClientRefresh

from console.erasure import batch, estimate
from console.erasure.person.work import Totals
from console.models import Erasure, Role
from console.web import navigation
from console.web.access import Request, requires
from console.web.forms import KeysField, OptionsForm

_DIGEST_CHARS = 64


class BatchForm(OptionsForm):
    # A case's id, a space, and what stands for the work that was shown.
    approve = KeysField()

    def seen(self) -> dict[str, str]:
        parts = (value.partition(" ") for value in self.options["approve"])
        return {case_id: seen[:_DIGEST_CHARS] for case_id, _, seen in parts}


@requires(Role.COMPLIANCE)
def next_request(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure.objects.exclude(due_on=None), id=erasure_id)
    return redirect(batch.next_after(case) or "erasure_batch")


@requires(Role.COMPLIANCE, "GET POST")
def approve_together(request: Request) -> HttpResponse:
    if request.method == "POST" and request.htmx:
        return _show_total(request)
    if request.method == "POST":
        return _approve(request)
    items = batch.items(by=request.user.actor)
    if items is None:
        return render(request, "erasure/batch_waiting.html")
    if request.htmx:
        return HttpResponseClientRefresh()
    context = {
        "items": items,
        "rows": _rows(items),
        "ready_count": sum(item.is_ready for item in items),
        "has_questions": any(item.row["open_questions"] and not item.is_ready for item in items),
        "is_full": len(items) == batch.MOST_AT_ONCE,
        **_total([item for item in items if item.is_ticked]),
    }
    return render(request, "erasure/batch.html", context)


def _show_total(request: Request) -> HttpResponse:
    """Answers a tick. It approves nothing."""
    items = batch.items(by=request.user.actor)
    if items is None:
        return HttpResponseClientRefresh()
    seen = BatchForm(request.POST).seen()
    ticked = [item for item in items if item.case_id in seen]
    return render(request, "erasure/batch.html#total", _total(ticked))


def _total(ticked: list[batch.Item]) -> dict[str, object]:
    rows = [item.row for item in ticked]
    totals = Totals(**{each.name: sum(row["totals"][each.name] for row in rows) for each in fields(Totals)})
    return {
        "ticked_count": len(ticked),
        "totals": totals,
        "for_admin_count": sum(item.needs_admin for item in ticked),
        "estimate": estimate.of_batch(rows, totals),
    }


def _rows(items: list[batch.Item]) -> list[tuple[batch.Item, str, str]]:
    """Each item with its due date and what it will do. Most of them are alike, and are worded only once."""
    day = cache(partial(date, arg="j M Y"))
    effect = cache(lambda totals: render_to_string("erasure/batch_totals.html", {"totals": totals}))
    return [(item, day(item.due_on), effect(Totals(**item.row["totals"]))) for item in items]


def _approve(request: Request) -> HttpResponse:
    seen = BatchForm(request.POST).seen()
    if not seen:
        messages.warning(request, "No request was ticked, so nothing was approved.")
        return redirect("erasure_batch")
    outcome = batch.approve(seen, by=request.user.actor)
    navigation.recount()
    if outcome.left_to_worker:
        messages.success(
            request,
            f"Requests approved: {outcome.left_to_worker:,}. Each is searched for once more, and "
            "comes back to you if it has changed since you opened the page.",
        )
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
