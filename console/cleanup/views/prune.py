"""Choosing memories to delete or move, in a store or among a search's results, and undoing that."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console.api.limits import PATH_BYTES
from console.cleanup import planners, undo
from console.cleanup.choosing import EXACT, MAX_DAYS, NEAR, Criteria
from console.mirror import coverage, tree
from console.mirror.candidates import Query
from console.models import Plan, Role
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.search import services as search
from console.web import inputs, paging
from console.web.access import Request, open_store, requires
from console.web.errors import Problem

_SUGGESTED_FOLDERS = 200


class PruneForm(forms.Form):
    folder = forms.CharField(
        label="In the folder",
        required=False,
        strip=False,
        max_length=PATH_BYTES,
        help_text="With its subfolders. A slash alone means every memory.",
        widget=forms.TextInput({"class": "mono", "spellcheck": "false", "list": "folders"}),
    )
    older_than = forms.IntegerField(
        label="Unchanged for more than (days)",
        required=False,
        min_value=0,
        max_value=MAX_DAYS,
        help_text="Age means last written, not last used. An agent may read an old memory every day.",
    )
    duplicates = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Duplicate or not"),
            (EXACT, "Only exact duplicates"),
            (NEAR, "Only exact and near duplicates"),
        ],
        help_text="One of each group always stays, and is read again before a copy is deleted.",
    )
    # The template lays these out itself.
    group = forms.CharField(required=False, max_length=100, widget=forms.HiddenInput)
    action = forms.ChoiceField(
        choices=[(planners.PRUNE, "Delete"), (planners.MOVE, "Move")], widget=forms.HiddenInput
    )
    to = forms.CharField(required=False, max_length=PATH_BYTES, widget=forms.HiddenInput)
    flatten = forms.BooleanField(required=False, widget=forms.HiddenInput)


@requires(Role.EDITOR, "GET POST")
def in_store(request: Request, store_id: str) -> HttpResponse:
    context = {
        "store": open_store(store_id),
        "folders": tree.first_folders(store_id, _SUGGESTED_FOLDERS),
        "coverage": coverage.of([store_id]),
    }
    return _choose(request, context, store_id=store_id)


@requires(Role.EDITOR, "GET POST")
def in_search(request: Request, search_id: str) -> HttpResponse:
    if not (saved := search.saved_search(request, search_id)):
        return redirect("search_results", search_id)
    query = search.query_of(saved.query, saved.options)
    return _choose(request, {"saved": saved, "coverage": coverage.of(query.store_ids)}, query=query)


@requires(Role.EDITOR)
def recent(request: Request, store_id: str) -> HttpResponse:
    context = {"store": open_store(store_id), "page": paging.paged(request, undo.recent(store_id), 10)}
    return render(request, "cleanup/recent.html#list" if request.htmx else "cleanup/recent.html", context)


@requires(Role.EDITOR, "POST")
def undo_plan(request: Request, plan_id: str) -> HttpResponse:
    draft = undo.undo(get_object_or_404(Plan, id=plan_id))
    return redirect(executor.propose(draft, by=request.user.actor))


def _choose(
    request: Request, context: dict[str, Any], *, store_id: str = "", query: Query | None = None
) -> HttpResponse:
    initial = {name: inputs.key(request.GET, name) for name in ("older_than", "duplicates")}
    form = PruneForm(request.POST if request.method == "POST" else None, initial=initial)
    if query:
        del form.fields["folder"]
    if form.is_valid():
        try:
            draft = _draft(form.cleaned_data, store_id, query)
            return redirect(executor.propose(draft, by=request.user.actor))
        except Invalid as error:
            context["problem"] = Problem.of(error)
    return render(request, "cleanup/prune.html", context | {"form": form})


def _draft(data: dict[str, Any], store_id: str, query: Query | None) -> Draft:
    folder = _source(store_id, data.get("folder", ""))
    criteria = Criteria(store_id, query, folder, data["older_than"], data["duplicates"], data["group"])
    if data["action"] == planners.PRUNE:
        if data["to"]:
            raise Invalid(
                "You named a folder to move to, but chose Delete. Choose Move, or clear the folder."
            )
        draft = planners.prune(criteria)
    elif data["to"]:
        draft = planners.move(criteria, to=planners.valid_folder(data["to"]), flatten=data["flatten"])
    else:
        raise Invalid("Name the folder to move them to, such as /archive.")
    if not draft.steps:
        unless = ", outside the folder to move to," if data["to"] else ""
        raise Invalid(f"No memory{unless} meets all of these conditions. Loosen one and try again.")
    return draft


def _source(store_id: str, typed: str) -> str | None:
    if not typed.strip():
        return None
    # As typed first, as a folder's name may really end in a space.
    for folder in (typed.rstrip("/"), planners.valid_folder(typed)):
        if not folder or tree.under(store_id, folder).exists():
            return folder
    raise Invalid("This store has no such folder. Capital letters matter.")
