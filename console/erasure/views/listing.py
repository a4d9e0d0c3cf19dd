"""The list of cases."""

from django.db.models import Case, Q, When
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console import actors
from console.erasure import approval, leftovers
from console.models import Erasure, Role
from console.web import paging
from console.web.access import Request, requires

State = Erasure.State


@requires(Role.COMPLIANCE)
def erasures(request: Request) -> HttpResponse:
    found = Erasure.objects.defer("terms", "person", "dossier", "sessions", "memo", "facts")
    found = found.annotate(has_ended=Q(state__in=Erasure.ENDED))
    # Only an open case is sorted by its due date.
    due = Case(When(has_ended=False, then="due_on"))
    page = paging.paged(request, found.order_by("has_ended", due.asc(nulls_last=True), "-created_at"))
    unfinished = set(leftovers.case_ids())
    context = {
        "page": page,
        "rows": [(case, _badge(case, unfinished=case.id in unfinished)) for case in page.items],
        "names": actors.names(case.actor for case in page.items),
    }
    return render(request, "erasure/list.html", context)


@requires(Role.ADMIN)
def next_approval(request: Request) -> HttpResponse:
    return redirect(approval.waiting_for_admin().order_by("updated_at").first() or "erasures")


def _badge(case: Erasure, *, unfinished: bool) -> tuple[str, str]:
    """A tone and a label."""
    if case.state in (State.PREVIEW, State.APPROVAL):
        return "warn", case.get_state_display()
    if case.state in Erasure.MOVING:
        return "accent", "Waiting" if case.waiting_reason else case.get_state_display()
    if case.state != State.FINISHED or not case.receipt:
        return "", case.get_state_display()
    if case.receipt["status"] != "complete":
        return "bad" if unfinished else "", "Incomplete"
    if unfinished:
        found_again = any(check["remaining"] for check in case.receipt["checks"])
        return "bad", "A check found it again" if found_again else "A check was incomplete"
    if "hits" in case.receipt and not any(case.receipt["hits"]):
        return "warn", "Nothing matched"
    return "ok", "Complete"
