"""The register of requests, and its export."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from console import audit_log
from console.erasure import approval, batch, register
from console.models import Erasure, Role
from console.text import spreadsheet
from console.web import paging
from console.web.access import Request, requires


@requires(Role.COMPLIANCE)
def erasures(request: Request) -> HttpResponse:
    page = paging.paged(request, register.latest_cases())
    entries = register.entries(page.items)
    context = {
        "page": page,
        "entries": entries,
        "is_moving": any(entry.standing.waits_for in ("console", "api", "dream") for entry in entries),
        "undecided_count": batch.undecided().count(),
        "first_undecided": batch.undecided().filter(state=Erasure.State.PREVIEW).only("id").first(),
    }
    return render(request, "erasure/list.html", context)


@requires(Role.COMPLIANCE)
def export(request: Request) -> HttpResponse:
    audit_log.record(request.user.actor, "export_register")
    rows = [[_cell(record[column]) for column in register.COLUMNS] for record in register.records()]
    content = b"".join(spreadsheet.lines([register.COLUMNS, *rows]))
    headers = {"Content-Disposition": 'attachment; filename="register.csv"'}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return " ".join(value)
    return value or ""


@requires(Role.ADMIN)
def next_approval(request: Request) -> HttpResponse:
    """Several requests go to one page, so that they share a pass."""
    waiting = approval.waiting_for_admin()
    if waiting.filter(type=Erasure.Type.PERSON).count() > 1:
        return redirect("erasure_batch")
    return redirect(waiting.order_by("updated_at").first() or "erasures")
