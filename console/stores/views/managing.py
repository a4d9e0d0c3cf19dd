"""Creating, editing, archiving and deleting a store."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.api.errors import ApiError
from console.mirror import live, sync
from console.models import Role, Store
from console.stores import planners, services, usage
from console.stores.details import Details, Merged
from console.stores.forms import DeleteForm, DetailsForm
from console.web import diffs
from console.web.access import Request, open_store, requires
from console.web.changes import attempt
from console.web.editor import keeps_draft
from console.web.errors import Problem
from console.web.forms import posted


@requires(Role.EDITOR, "GET POST")
def new(request: Request) -> HttpResponse:
    form = DetailsForm(posted(request), base=Details())
    problem = None
    if form.is_valid():
        result, problem = attempt(request, lambda: planners.create(form.cleaned_data["mine"]))
        if result and result.complete:
            sync.run([result.first.result_id])
            return redirect("store", result.first.result_id)
    return render(request, "stores/form.html", {"form": form, "problem": problem})


@requires(Role.EDITOR, "GET POST")
@keeps_draft("description")
def edit(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    problem = None
    try:
        store = live.store(store_id) or store
    except ApiError as error:
        # Stores have no precondition, so only this reading keeps a save from overwriting another's change.
        if request.method == "POST":
            problem = Problem.of(error)
    form = DetailsForm(posted(request), base=Details.of(store))
    if form.is_valid() and not problem:
        base = form.cleaned_data["base"]
        mine = form.cleaned_data["mine"]
        try:
            _, problem = attempt(request, lambda: services.plan_edit(store, base=base, mine=mine))
        except services.ChangedMeanwhile as conflict:
            return _conflict(request, store, conflict.merged)
        if not problem:
            return redirect(store)
    return render(request, "stores/form.html", {"store": store, "form": form, "problem": problem})


def _conflict(request: Request, store: Store, merged: Merged) -> HttpResponse:
    context = {
        "store": store,
        "form": DetailsForm(None, base=Details.of(store), shown=merged.details),
        "their_changes": [
            (change, diffs.diff(_as_lines(change.before), _as_lines(change.after)))
            for change in merged.their_changes
        ],
    }
    return render(request, "stores/form.html", context)


def _as_lines(value: str | None) -> str:
    return "" if value is None else f"{value}\n"


@requires(Role.ADMIN, "GET POST")
def archive(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    problem = None
    if request.method == "POST":
        _, problem = attempt(request, lambda: planners.archive(store))
        if not problem:
            return redirect(store)
    context = {"store": store, "problem": problem, "usage": usage.of(store_id)}
    return render(request, "stores/archive.html", context)


@requires(Role.ADMIN, "GET POST")
def delete(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    form = DeleteForm(posted(request))
    problem = None
    if form.is_valid():
        _, problem = attempt(request, lambda: planners.delete(store, typed_name=form.cleaned_data["name"]))
        if not problem:
            messages.success(request, "The store was deleted, with all its memories and versions.")
            return redirect("stores")
    context = {
        "store": store,
        "problem": problem,
        "versions": store.versions.count(),
        "usage": usage.of(store_id),
    }
    return render(request, "stores/delete.html", context)
