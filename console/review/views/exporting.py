"""Export changes."""

from datetime import timedelta

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone

from console.mirror import authors, coverage
from console.models import Role
from console.review import export
from console.review.forms import ExportForm
from console.web import store_picker
from console.web.access import Request, requires
from console.web.forms import submitted


@requires(Role.COMPLIANCE, "GET POST")
def export_changes(request: Request) -> HttpResponse | StreamingHttpResponse:
    form = ExportForm(submitted(request))
    store_id = form.options["store"]
    author = form.options["author"]
    today = timezone.localdate()
    if request.method == "POST":
        wanted = export.Wanted(*form.period(), store_id=store_id, author=author)
        return StreamingHttpResponse(
            export.chunks(wanted, by=request.user.actor),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="changes-{today}.csv"'},
        )
    context = {
        "options": {
            "author": author,
            "since": str(today - timedelta(days=7)),
            "until": str(today),
            "zone": timezone.get_current_timezone_name(),
        },
        "picker": store_picker.picker([store_id]),
        "authors": authors.choices(),
        "coverage": coverage.of(),
    }
    return render(request, "review/export.html", context)
