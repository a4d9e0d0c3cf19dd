"""Creating and editing a memory."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.api.errors import ApiError
from console.memories import cautions, planners, saving
from console.memories.forms import FolderForm, SaveForm
from console.memories.views.cautioning import CautiousSave, apply_with_mends
from console.memories.views.problems import attempt_with_path
from console.mirror import live, timelines, tree
from console.models import Role, Version
from console.plans.actions.base import CONFLICT
from console.web import diffs, memory_frame
from console.web.access import Request, open_store, requires, viewed
from console.web.editor import fields, keeps_draft
from console.web.errors import Problem
from console.web.memory_frame import Frame

_RESOLVING = ("merge", "replace")


@requires(Role.EDITOR, "GET POST")
@keeps_draft()
def new(request: Request, store_id: str) -> HttpResponse:
    """Also saves the draft of a memory that was deleted meanwhile, whose `base` gives the exact bytes."""
    store = open_store(store_id)
    options = SaveForm(request.POST).options
    folder = tree.folder_path(store_id, FolderForm(request.GET).options["folder"]) or ""
    editor = fields(request, _text(_with_text(store.versions.all(), options["base"])), f"{folder}/")
    if options["do"] == "diff":
        return render(request, "parts/diff.html", {"diff": diffs.diff("", editor["exact"])})
    problem = None
    if request.method == "POST":
        planner = partial(planners.create, store, path=editor["path"], content=editor["exact"])
        result, problem = attempt_with_path(request, planner)
        if result and result.complete:
            return redirect("memory", store_id, result.first.result_id)
    context = {"store": store, "editor": editor, "base_id": options["base"], "problem": problem}
    return render(request, "memories/new.html", context)


@requires(Role.EDITOR, "GET POST")
@keeps_draft()
def edit(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, memory_frame.load(store_id, memory_id, ask=False))
    frame = memory_frame.load(store_id, memory_id)
    if frame.head is None or frame.head.content is None:
        return redirect(frame.memory)
    _record_view(request, frame.head)
    editor = fields(request, frame.head.content, frame.head.path or "")
    return _page(request, frame, {"editor": editor, "base_id": frame.head.id})


def _save(request: Request, frame: Frame) -> HttpResponse:
    options = SaveForm(request.POST).options
    resolving = options["do"] in _RESOLVING
    base = _with_text(frame.memory.versions.all(), options["base"])
    theirs = _with_text(frame.memory.versions.all(), options["theirs"]) if resolving else None
    origin = base or theirs
    editor = fields(request, _text(origin), (origin and origin.path) or "")
    if options["do"] == "diff":
        return _changes(request, frame, editor["exact"])

    draft = saving.Edit(base, editor["exact"], editor["path"])
    planner = partial(saving.plan, draft)
    if resolving:
        merging = options["do"] == "merge"
        planner = partial(saving.plan_onto, draft, theirs, merging=merging, keep_path=options["keep_path"])
    return _attempt(request, frame, editor, options, CautiousSave(request, planner))


def _attempt(
    request: Request, frame: Frame, editor: dict[str, Any], options: dict[str, Any], save: CautiousSave
) -> HttpResponse:
    result = problem = None
    unconfirmed = False
    try:
        result, problem = attempt_with_path(request, save.plan)
    except saving.Unresolved:
        return _conflict(request, frame, editor, options)
    except cautions.Unconfirmed:
        unconfirmed = True
    editor |= {"cautions": save.found, "answers": save.answers}
    if result and result.first.code == CONFLICT:
        return _conflict(request, frame, editor, options)
    if problem or unconfirmed:
        if options["do"] in _RESOLVING:
            return _conflict(request, frame, editor, options, problem)
        return _page(request, frame, {"editor": editor, "base_id": options["base"], "problem": problem})
    if save.rename:
        if result:
            messages.success(request, "Your text was saved as a new version.")
            save.rename.base_id = result.first.result_version_id
        return apply_with_mends(request, save.rename)
    said = "Saved as a new version." if result else "Nothing changed, so nothing was written."
    messages.success(request, said)
    return redirect(frame.memory)


def _changes(request: Request, frame: Frame, content: str) -> HttpResponse:
    if frame.head:
        _record_view(request, frame.head)
    return render(request, "parts/diff.html", {"diff": diffs.diff(_text(frame.head), content)})


def _conflict(
    request: Request,
    frame: Frame,
    editor: dict[str, Any],
    options: dict[str, Any],
    problem: Problem | None = None,
) -> HttpResponse:
    frame = memory_frame.load(frame.memory.store_id, frame.memory.id, options["base"])
    head = frame.head
    if head and head.content is None:
        with suppress(ApiError):
            head = live.checked([head]).get(head.id)
    base = _with_text(frame.memory.versions.all(), options["base"])
    if base is None:
        # The form's path may be one that was redacted along with that version.
        editor["path"] = head.path if head else ""
    context = {
        "editor": editor,
        "base_id": options["base"],
        "base_gone": not base,
        "problem": problem or frame.stale,
    }
    if head and head.content is not None:
        _record_view(request, head)
        draft = saving.Edit(base, editor["exact"], editor["path"])
        context |= _both_changes(draft, head, base_checked=not frame.stale)
        if options["theirs"] == head.id:
            context["keep_path"] = options["keep_path"]
    elif head:
        context["problem"] = frame.stale or Problem("The current version could not be read. Try again.")
    return _page(request, frame, context)


def _both_changes(draft: saving.Edit, head: Version, *, base_checked: bool) -> dict[str, Any]:
    context = {"theirs": timelines.entries([head])[0], "both_renamed": draft.renames_differently(head)}
    if draft.base is None or not base_checked:
        return context | {"replacing_diff": diffs.diff(_text(head), draft.content)}
    return context | {
        "base": draft.base,
        "their_diff": diffs.diff(_text(draft.base), _text(head)),
        "my_diff": diffs.diff(_text(draft.base), draft.content),
        "can_merge": draft.merged_with(head) is not None,
    }


def _with_text(versions: QuerySet[Version], version_id: str) -> Version | None:
    return versions.select_related("text", "store").filter(id=version_id).exclude(text=None).first()


def _text(version: Version | None) -> str:
    if version is None:
        return ""
    return version.content or ""


def _record_view(request: Request, version: Version) -> None:
    viewed(request, store_id=version.store_id, memory_id=version.memory_id, version_id=version.id)


def _page(request: Request, frame: Frame, context: dict[str, Any]) -> HttpResponse:
    return render(request, "memories/edit.html", frame.context() | context)
