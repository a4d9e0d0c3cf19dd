"""Importing files into a store. The plan's page is the preview."""

import json
from collections.abc import Iterator
from typing import IO, cast

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.api.limits import CONTENT_BYTES
from console.mirror import sync
from console.models import Memory, Plan, Role, Store
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.plans.steps import check_writable
from console.transfer import entries, planner
from console.transfer.export_format import CLUTTER, MANIFEST
from console.transfer.upload import Upload
from console.web import paging
from console.web.access import Request, open_store, requires, viewed
from console.web.errors import Problem

_LIMITS = {
    "files": entries.MAX_FILES,
    "unpacked": entries.MAX_BYTES,
    "content": CONTENT_BYTES,
    "clutter": " ".join(CLUTTER),
    "manifest": MANIFEST,
}


@requires(Role.EDITOR, "GET POST")
def upload(request: Request, store_id: str) -> HttpResponse:
    store, problem = open_store(store_id), None
    check_writable(store)
    if request.method == "POST":
        try:
            return redirect(executor.propose(_plan(request, store), by=request.user.actor))
        except Invalid as error:
            problem = Problem.of(error)
    # The rest of a request is left for the files' names.
    limits = _LIMITS | {"upload": round(settings.REQUEST_BYTES * 9 // 10, -6)}
    return render(request, "transfer/import.html", {"store": store, "problem": problem, "limits": limits})


def _plan(request: Request, store: Store) -> Draft:
    if not request.FILES:
        raise Invalid("Choose a ZIP, some files or a folder.")
    found = Upload(into=request.POST.get("into", ""), keep_top_folder="keep_top_folder" in request.POST)
    for name, file in _named(request, "files"):
        found.add_file(name, file)
    found.add_folder(entries.of_file(name, file) for name, file in _named(request, "folder"))
    if reason := sync.run([store.id]).failed.get(store.id):
        raise Invalid(f"The store could not be read, so the files could not be compared with it. {reason}")
    return planner.plan(open_store(store.id), found, overwrite="overwrite" in request.POST)


def _named(request: Request, field: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Django drops the folders from an upload's name and alters the rest, so the page sends the names too."""
    files = request.FILES.getlist(field)
    try:
        names = json.loads(request.POST.get(f"{field}_names", "null")) or [file.name for file in files]
        return iter([(str(name), cast(IO[bytes], file)) for name, file in zip(names, files, strict=True)])
    except (ValueError, TypeError):
        raise Invalid("The files and their names did not arrive together. Reload and try again.") from None


@requires(Role.EDITOR)
def unchanged(request: Request, plan_id: str) -> HttpResponse:
    plan = get_object_or_404(Plan, id=plan_id, kind="import")
    page = paging.paged(request, plan.facts["unchanged"], 100)
    viewed(request, store_id=plan.store_id, plan_id=plan_id)
    context = {
        "plan": plan,
        "store": Store.objects.filter(id=plan.store_id).first(),
        "page": page,
        "memories": Memory.objects.filter(id__in=page.items).order_by("path"),
    }
    return render(request, "transfer/unchanged.html", context)
