"""Erasure cases: the list, the terms, progress and the receipt."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from console import actors
from console.erasure import cases, progress
from console.erasure.views import preview
from console.models import Erasure, Role, Store
from console.plans.draft import Invalid
from console.web import inputs, paging, store_picker
from console.web.access import Request, requires, viewed
from console.web.errors import Problem

State = Erasure.State


@requires(Role.COMPLIANCE)
def erasures(request: Request) -> HttpResponse:
    ended = (State.FINISHED, State.CANCELLED)
    found = Erasure.objects.order_by("-created_at")
    page = paging.paged(request, found.filter(state__in=ended))
    unfinished = list(found.exclude(state__in=ended))
    names = actors.names(case.actor for case in [*unfinished, *page.items])
    return render(request, "erasure/list.html", {"unfinished": unfinished, "page": page, "names": names})


@requires(Role.COMPLIANCE, "GET POST")
def new(request: Request) -> HttpResponse:
    """Other pages post `terms` alone, to fill in the form."""
    post, problem = request.POST, None
    chosen = store_picker.picker(post.getlist("store"), many=True)
    if post.get("do") == "find":
        scope = {inputs.key({"store": key}, "store") for key in post.getlist("store")}
        try:
            if Store.objects.filter(id__in=scope).count() < len(scope):
                raise Invalid("One of the chosen stores no longer exists. Check the scope.")
            opened = cases.open_case(
                reference=post.get("reference", ""),
                terms=post.get("terms", ""),
                scope=scope,
                by=request.user.actor,
            )
            return redirect(opened)
        except Invalid as error:
            problem = Problem.of(error)
    context = {"terms": post.get("terms", ""), "reference": post.get("reference", ""), "picker": chosen}
    return render(request, "erasure/new.html", context | {"problem": problem})


@requires(Role.COMPLIANCE, "GET POST")
def erasure(request: Request, erasure_id: str) -> HttpResponse:
    case, problem = get_object_or_404(Erasure, id=erasure_id), None
    if request.method == "POST":
        try:
            return _act(request, case)
        except Invalid as error:
            problem = Problem.of(error)
            case.refresh_from_db()
    if request.htmx:
        if case.state not in progress.DUE:
            return HttpResponseClientRefresh()
        return render(request, "erasure/working.html#progress", {"case": case})
    context: dict[str, object] = {"case": case, "problem": problem, "by": actors.name(case.actor)}
    if case.state == State.PREVIEW:
        viewed(request, target=case.id, reference=case.reference)
        return render(request, "erasure/preview.html", context | preview.context(request, case))
    if case.state != State.FINISHED or not case.receipt:
        return render(request, "erasure/working.html", context)
    done = [
        (name.replace("_", " ").capitalize(), ids) for name, ids in sorted(case.receipt["ids"].items()) if ids
    ]
    context |= {"receipt": case.receipt, "done": done, "terms": request.POST.get("terms", "")}
    return render(request, "erasure/receipt.html", context)


def _act(request: Request, case: Erasure) -> HttpResponse:
    by, do = request.user.actor, request.POST.get("do", "")
    if do == "stop":
        cases.stop(case, by=by)
    elif do == "check":
        cases.check_again(case, terms=request.POST.get("terms", ""), by=by)
    elif case.state == State.PREVIEW:
        return preview.submit(request, case) or redirect(case)
    return redirect(case)


@requires(Role.COMPLIANCE)
def receipt(request: Request, erasure_id: str) -> HttpResponse:
    case = get_object_or_404(Erasure, id=erasure_id, state__in=[State.FINISHED, State.CHECKING])
    headers = {"Content-Disposition": f'attachment; filename="receipt-{case.id}.json"'}
    return JsonResponse(case.receipt, json_dumps_params={"indent": 2}, headers=headers)
