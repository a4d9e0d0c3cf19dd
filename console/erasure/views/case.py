"""A case's page, in whatever state it is, and its receipt."""

from collections import Counter
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from console import actors
from console.erasure import approval, cases, follow_ups, leftovers, receipts, watching
from console.erasure.forms import CaseForm
from console.erasure.person import requests
from console.erasure.views import person, terms
from console.models import Erasure, Role
from console.plans.draft import Invalid
from console.watch import services as watch
from console.web import navigation
from console.web.access import Request, requires, viewed
from console.web.errors import Problem

State = Erasure.State

_CHANGES = {
    "stores_deleted": "Stores deleted",
    "stores_cleaned": "Stores whose details were cleaned",
    "stores_renamed": "Stores renamed",
    "memories_deleted": "Memories deleted",
    "memories_cleaned": "Memories cleaned",
    "memories_renamed": "Memories renamed",
    "versions_redacted": "Versions redacted",
    "sessions_cleaned": "Session titles and metadata cleaned",
    "sessions_deleted": "Sessions deleted",
    "stores_of_someone_else": "Stores kept as someone else's",
    "versions_of_someone_else": "Versions kept as someone else's",
}


@requires(Role.COMPLIANCE, "GET POST")
def erasure(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure, id=erasure_id)
    form = CaseForm(request.POST)
    context: dict[str, Any] = {"case": case}
    if request.method == "POST":
        try:
            return _act(request, case, form)
        except Invalid as error:
            context["problem"] = Problem.of(error)
            case.refresh_from_db()
    if request.htmx:
        if case.state not in Erasure.MOVING:
            navigation.recount()
            return HttpResponseClientRefresh()
        return render(request, "erasure/working.html#progress", context)
    if case.state in (State.PREVIEW, State.APPROVAL):
        viewed(request, target=case.id, reference=case.reference)
        if case.is_about_person:
            return person.preview(request, case, context)
        return terms.preview(request, case, context)
    if case.state == State.FINISHED and case.receipt:
        context["terms"] = form.options["terms"]
        return render(request, "erasure/receipt.html", context | _receipt_context(case, case.receipt))
    if case.state == State.ANSWERED:
        context["by"] = actors.name(case.actor)
        return render(request, "erasure/access/answered.html", context)
    return render(request, "erasure/working.html", context)


def _act(request: Request, case: Erasure, form: CaseForm) -> HttpResponse:
    by = request.user.actor
    response: HttpResponse | None = None
    match form.options["do"]:
        case "stop":
            cases.stop(case, by=by)
        case "check":
            cases.check_again(case, terms=form.options["terms"], by=by)
        case "follow-up" if case.receipt:
            response = redirect(follow_ups.open_follow_up(case, by=by))
        case "dismiss":
            leftovers.dismiss(case, by=by)
        case "approve":
            approval.approve_as_admin(case, by=by, seen_request=form.options["request_number"])
        case "send-back":
            approval.send_back(case, by=by)
        case "erase" if case.is_about_person:
            requests.approve(case, seen=form.options["seen"], by=by)
        case _ if case.state == State.PREVIEW and not case.is_about_person:
            response = terms.submit(request, case)
    navigation.recount()
    return response or redirect(case)


def _receipt_context(case: Erasure, receipt: receipts.Json) -> dict[str, Any]:
    no_hit = ""
    if numbers := receipt.get("terms_without_hit"):
        no_hit = receipts.no_hit_sentence(case, numbers, receipt["counts"]["terms"])
    exports = receipt["not_reached"]["exports"]
    return {
        "receipt": receipt,
        "result": _summed_up(receipt),
        "checks": [_summed_up(check) for check in receipt["checks"]],
        "no_hit": no_hit,
        "nothing_matched": "hits" in receipt and not any(receipt["hits"]),
        "done": [(label, receipt["ids"][key]) for key, label in _CHANGES.items() if receipt["ids"].get(key)],
        "exports": [export for export in exports if export.get("certain", True)],
        "uncertain_exports": [export for export in exports if not export.get("certain", True)],
        "is_unfinished": leftovers.is_unfinished(case),
        "follow_up": _latest_follow_up(case),
        "is_watched": watching.is_active(case),
        "is_reappeared": watch.is_reappeared(watching.first_case(case)),
    }


def _latest_follow_up(case: Erasure) -> Erasure | None:
    later = [
        each for each in {*watching.family(case), *case.follow_ups.all()} if each.created_at > case.created_at
    ]
    going = [each for each in later if each.state != State.CANCELLED]
    return max(going, key=lambda each: each.created_at, default=None)


def _summed_up(result: receipts.Json) -> receipts.Json:
    """Adds how many places share each reason, as the printed page has no room to list them."""
    return result | {
        "left": Counter(item["reason"] for item in result["remaining"]).most_common(),
        "unread": Counter(item["reason"] for item in result["unread_stores"]).most_common(),
    }


@requires(Role.COMPLIANCE)
def receipt(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure, id=erasure_id, state__in=[State.FINISHED, State.CHECKING])
    headers = {"Content-Disposition": f'attachment; filename="receipt-{case.id}.json"'}
    return JsonResponse(receipts.as_json(case), json_dumps_params={"indent": 2}, headers=headers)
