"""Creating, editing, archiving and deleting a store."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.api.errors import ApiError
from console.api.limits import METADATA_PAIRS
from console.mirror import live, sync
from console.models import Role, Store
from console.plans.draft import Draft, Invalid
from console.stores import planners
from console.text.endings import from_editor, to_editor
from console.web.access import Request, open_store, requires
from console.web.changes import attempt

_BLANK_ROWS = 2


def _fields(request: Request, store: Store | None) -> dict[str, Any]:
    """What the person left alone keeps its exact bytes."""
    name = request.POST.get("name", "")
    known = {to_editor(key): key for key in store.metadata} if store else {}
    metadata: dict[str, str] = {}
    for typed_key, value in zip(request.POST.getlist("key"), request.POST.getlist("value"), strict=False):
        key = known.get(from_editor("", typed_key), typed_key.strip())
        if key in metadata:
            raise Invalid("Two metadata rows have the same key.")
        if key or value.strip():
            metadata[key] = from_editor(store.metadata.get(key, "") if store else "", value)
    return {
        "name": name if store and name == store.name else name.strip(),
        "description": from_editor(store.description if store else "", request.POST.get("description", "")),
        "metadata": metadata,
    }


def _form(request: Request, store: Store | None) -> dict[str, Any]:
    if request.method == "POST":
        name, description = request.POST.get("name", ""), request.POST.get("description", "")
        pairs = list(zip(request.POST.getlist("key"), request.POST.getlist("value"), strict=False))
    else:
        name, description = (store.name, to_editor(store.description)) if store else ("", "")
        pairs = [(to_editor(key), to_editor(value)) for key, value in store.metadata.items()] if store else []
    pairs = [pair for pair in pairs if any(pair)]
    pairs += [("", "")] * min(_BLANK_ROWS, METADATA_PAIRS - len(pairs))
    seen = request.POST.get("seen") or (store.updated_at.isoformat() if store else "")
    return {"store": store, "name": name, "description": description, "pairs": pairs, "seen": seen}


@requires(Role.EDITOR, "GET POST")
def new(request: Request) -> HttpResponse:
    problem = None
    if request.method == "POST":
        result, problem = attempt(request, lambda: planners.create(**_fields(request, None)))
        if result and result.complete:
            sync.run([result.first.result_id])
            return redirect("store", result.first.result_id)
    return render(request, "stores/form.html", _form(request, None) | {"problem": problem})


@requires(Role.EDITOR, "GET POST")
def edit(request: Request, store_id: str) -> HttpResponse:
    store = open_store(store_id)
    with suppress(ApiError):
        store = live.store(store_id) or store
    form, now = _form(request, store), store.updated_at.isoformat()

    def plan() -> Draft:
        if form["seen"] != now:
            raise Invalid(
                "Someone changed this store while you were editing. Save again to replace their change."
            )
        return planners.update(store, **_fields(request, store))

    if request.method == "POST":
        _, form["problem"] = attempt(request, plan)
        if not form["problem"]:
            return redirect(store)
    return render(request, "stores/form.html", form | {"seen": now})


@requires(Role.ADMIN, "GET POST")
def archive(request: Request, store_id: str) -> HttpResponse:
    store, problem = open_store(store_id), None
    if request.method == "POST":
        _, problem = attempt(request, lambda: planners.archive(store))
        if not problem:
            return redirect(store)
    return render(request, "stores/archive.html", {"store": store, "problem": problem})


@requires(Role.ADMIN, "GET POST")
def delete(request: Request, store_id: str) -> HttpResponse:
    store, problem = open_store(store_id), None
    if request.method == "POST":
        _, problem = attempt(request, lambda: planners.delete(store, typed_name=request.POST.get("name", "")))
        if not problem:
            messages.success(request, "The store was deleted, with all its memories and versions.")
            return redirect("stores")
    return render(
        request,
        "stores/delete.html",
        {"store": store, "problem": problem, "versions": store.versions.count()},
    )
