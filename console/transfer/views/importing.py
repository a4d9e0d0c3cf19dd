"""Importing files into a store. The plan's page is the preview."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.api.limits import CONTENT_BYTES
from console.models import Memory, Plan, Role, Store
from console.plans.draft import Invalid
from console.plans.steps import check_writable
from console.transfer import entries, planner, services
from console.transfer.export_format import CLUTTER, MANIFEST
from console.transfer.forms import ImportForm
from console.transfer.upload import APP_CLUTTER
from console.web import paging
from console.web.access import Request, open_store, requires, viewed
from console.web.errors import Problem
from console.web.forms import posted

_LIMITS = {
    "files": entries.MAX_FILES,
    "unpacked": entries.MAX_BYTES,
    "content": CONTENT_BYTES,
    "clutter": " ".join(CLUTTER),
    "app_clutter": " ".join(APP_CLUTTER),
    "manifest": MANIFEST,
}


@requires(Role.EDITOR, "GET POST")
def upload(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    form = ImportForm(posted(request), request.FILES or None)
    problem = None
    check_writable(store)
    if form.is_bound:
        try:
            files = form.upload()
            planned = services.plan_import(store_id, files, overwrite=form.cleaned_data["overwrite"])
            return redirect(planned.propose(by=request.user.actor))
        except Invalid as error:
            problem = Problem.of(error)
    # The rest of a request is left for the files' names.
    limits = _LIMITS | {"upload": round(settings.REQUEST_BYTES * 9 // 10, -6)}
    context = {"store": store, "form": form, "problem": problem, "limits": limits}
    return render(request, "transfer/import.html", context)


@requires(Role.EDITOR)
def unchanged(request: Request, plan_id: str) -> HttpResponse:
    plan = get_object_or_404(Plan, id=plan_id, kind=planner.KIND)
    page = paging.paged(request, plan.facts["unchanged"], 100)
    viewed(request, store_id=plan.store_id, plan_id=plan_id)
    context = {
        "plan": plan,
        "store": Store.objects.filter(id=plan.store_id).first(),
        "page": page,
        "memories": Memory.objects.filter(id__in=page.items).order_by("path"),
    }
    return render(request, "transfer/unchanged.html", context)
