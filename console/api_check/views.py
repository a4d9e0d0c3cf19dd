"""Starting a check, and its result."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from console import budget
from console.api_check import services, throwaway
from console.api_check.probes import PROBES
from console.api_check.report import OUT_OF_REACH
from console.models import Role, Workspace
from console.web.access import Request, requires


@requires(Role.ADMIN, "GET POST")
def api_check(request: Request) -> HttpResponse:
    if request.method == "POST":
        services.ask(by=request.user.actor)
        return redirect("api_check")
    context = {
        "report": services.latest(),
        "left": services.with_store_left(),
        "host": budget.host(),
        "store_name": throwaway.NAME,
        "probe_count": len(PROBES),
        "out_of_reach": OUT_OF_REACH,
        "started": Workspace.get().started_at,
    }
    template = "api_check/check.html"
    if request.htmx:
        template += "#result"
    return render(request, template, context)
