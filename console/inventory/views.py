"""What we hold: the page, its rows, its CSV file, and pruning from it."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.inventory import counting, export, gaps, pruning
from console.inventory.forms import PresetForm, PruneForm
from console.models import Role
from console.models.findings import KINDS
from console.plans import executor
from console.plans.draft import Invalid
from console.web.access import Request, part_of, requires
from console.web.errors import Problem
from console.web.forms import posted


@requires(Role.VIEWER)
def report(request: Request) -> HttpResponse:
    """Each kind's row loads apart, as counting it reads every version that holds one."""
    found = counting.kinds_found()
    context = {
        "found": [(kind, KINDS[kind]) for kind in found],
        "not_found": [label for kind, label in KINDS.items() if kind not in found],
        "gaps": gaps.now(),
        "now": timezone.now(),
    }
    return render(request, "inventory/report.html", context)


@requires(Role.VIEWER)
@part_of("inventory")
def row(request: Request, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    return render(request, "inventory/row.html", {"holding": counting.holding(kind)})


@requires(Role.VIEWER)
def download(request: Request) -> HttpResponse:
    disposition = f'attachment; filename="what-we-hold-{timezone.localdate()}.csv"'
    content = export.csv_file(by=request.user.actor)
    return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


@requires(Role.EDITOR, "GET POST")
def prune(request: Request) -> HttpResponse:
    form = PruneForm(posted(request), initial=PresetForm(request.GET).options)
    problem = None
    if form.is_valid():
        try:
            return redirect(executor.propose(pruning.prune(**form.cleaned_data), by=request.user.actor))
        except Invalid as error:
            problem = Problem.of(error)
    return render(request, "inventory/prune.html", {"form": form, "problem": problem, "gaps": gaps.now()})
