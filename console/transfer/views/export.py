"""Exporting a store, and the line on its page that says when that was last done."""

from collections.abc import Iterator

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from console.models import Role, Store
from console.transfer.export import Export, Failed, audited
from console.transfer.forms import ExportForm
from console.transfer.retention import expiring_this_week
from console.web.access import Request, open_store, part_of, requires
from console.web.errors import Problem
from console.web.forms import posted


@requires(Role.VIEWER)
@part_of("store", "store_id")
def retention(request: Request, store_id: str) -> HttpResponse:
    store = get_object_or_404(Store, id=store_id)
    return render(
        request, "transfer/retention.html", {"store": store, "expiring": expiring_this_week(store_id)}
    )


@requires(Role.COMPLIANCE, "GET POST")
def export(request: Request, store_id: str) -> HttpResponseBase:
    store = open_store(store_id)
    form = ExportForm(posted(request))
    problem = None
    if form.is_bound:
        try:
            return _download(store_id, history=form.options["history"], by=request.user.actor)
        except Failed as error:
            problem = Problem.of(error)
    context = {
        "store": store,
        "problem": problem,
        "form": form,
        "expiring": expiring_this_week(store_id),
    }
    return render(request, "transfer/export.html", context)


def _download(store_id: str, *, history: bool, by: str) -> StreamingHttpResponse:
    def chunks() -> Iterator[bytes]:
        with audited(store_id, by=by):
            synced = Export(store_id, history=history)
            yield b""
            yield from synced.chunks()

    body = chunks()
    # Syncs now, while a failure can still be a page.
    next(body)
    response = StreamingHttpResponse(body, content_type="application/zip")
    name = f"{store_id}-{timezone.now():%Y%m%d-%H%M%S}.zip"
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
