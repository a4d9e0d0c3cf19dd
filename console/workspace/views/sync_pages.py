"""Connecting, the first Start, and the state of the sync."""

from django.conf import settings
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console import budget
from console.api.errors import ApiError
from console.mirror import coverage, store_list
from console.models import Role, Store, Workspace
from console.web import errors, paging
from console.web.access import Request, requires
from console.web.errors import Problem
from console.workspace import services, sync_status
from console.workspace.forms import SyncForm


@requires(Role.VIEWER)
def connect(request: Request) -> HttpResponse:
    return render(request, "workspace/connect.html", {"problem_with_api": services.last_problem()})


@requires(Role.VIEWER, "GET POST")
def start(request: Request) -> HttpResponse:
    if request.method == "POST":
        if request.user.role < Role.ADMIN:
            return errors.needs_role(request, Role.ADMIN)
        services.start_first_sync(by=request.user.actor)
    if Workspace.get().started_at:
        return redirect("stores")
    context: dict[str, object] = {"host": budget.host(), "place": sync_status.place_of_copy()}
    try:
        context["stores"] = store_list.count(budget.get_client())
    except ApiError as error:
        context["problem"] = Problem.of(error)
    return render(request, "workspace/start.html", context)


@requires(Role.VIEWER, "GET POST")
def status(request: Request) -> HttpResponse:
    if request.method == "POST":
        if SyncForm(request.POST).options["do"] == "forget":
            if request.user.role < Role.ADMIN:
                return errors.needs_role(request, Role.ADMIN)
            services.forget_vanished_stores(by=request.user.actor)
        services.look_for_new_stores()
        return redirect("sync")
    under_way = sync_status.readings()
    stores = Store.objects.order_by("-error", "history_synced", F("caught_up_at").asc(nulls_first=True), "id")
    context = {
        "workspace": Workspace.get(),
        "host": budget.host(),
        "coverage": coverage.of(),
        "unfinished": Store.objects.filter(history_synced=False).count(),
        "under_way": {reading.store.id: reading for reading in under_way},
        "time_left": sync_status.time_left(under_way),
        "use": [
            ("reads", budget.recent_calls("reads"), settings.CONSOLE_READS_PER_MINUTE),
            ("writes", budget.recent_calls("writes"), settings.CONSOLE_WRITES_PER_MINUTE),
        ],
        "page": paging.paged(request, stores),
    }
    template = "workspace/status.html"
    if request.htmx:
        template += "#status"
    return render(request, template, context)
