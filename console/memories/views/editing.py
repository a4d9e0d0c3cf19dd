"""Creating and editing a memory."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.api.errors import ApiError
from console.memories import planners
from console.mirror import live, timelines, tree
from console.models import Role, Version
from console.plans.actions.base import CONFLICT
from console.text.merge import merge
from console.web import diffs, inputs, memory_frame
from console.web.access import Request, open_store, requires, viewed
from console.web.changes import attempt
from console.web.editor import fields
from console.web.errors import Problem
from console.web.memory_frame import Frame


@requires(Role.EDITOR, "GET POST")
def new(request: Request, store_id: str) -> HttpResponse:
    store, problem = open_store(store_id), None
    editor = fields(request, "", f"{tree.folder_path(store_id, inputs.key(request.GET, 'folder')) or ''}/")
    if request.POST.get("do") == "diff":
        return render(request, "parts/diff.html", {"diff": diffs.diff("", editor["exact"])})
    if request.method == "POST":
        result, problem = attempt(
            request, lambda: planners.create(store, path=editor["path"], content=editor["exact"])
        )
        if result and result.complete:
            return redirect("memory", store_id, result.first.result_id)
    return render(request, "memories/new.html", {"store": store, "editor": editor, "problem": problem})


@requires(Role.EDITOR, "GET POST")
def edit(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, memory_frame.load(store_id, memory_id, ask=False))
    frame = memory_frame.load(store_id, memory_id)
    if frame.head is None or frame.head.content is None:
        return redirect(frame.memory)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=frame.head.id)
    editor = fields(request, frame.head.content, frame.head.path or "")
    return _page(request, frame, {"editor": editor, "base_id": frame.head.id})


def _with_text(frame: Frame, version_id: str) -> Version | None:
    return (
        frame.memory.versions.select_related("text", "store").filter(id=version_id).exclude(text=None).first()
    )


def _save(request: Request, frame: Frame) -> HttpResponse:
    """`base` is the version that the draft started from, and `theirs` the one a conflict showed."""
    do, base_id = request.POST.get("do"), inputs.key(request.POST, "base")
    base = _with_text(frame, base_id)
    onto = _with_text(frame, inputs.key(request.POST, "theirs")) if do in ("merge", "replace") else base
    origin = base or onto
    editor = fields(request, origin.content or "" if origin else "", origin.path or "" if origin else "")
    if do == "diff":
        against = frame.head.content if frame.head else ""
        return render(request, "parts/diff.html", {"diff": diffs.diff(against or "", editor["exact"])})
    context: dict[str, Any] = {"editor": editor, "base_id": base_id}
    content = editor["exact"]
    if do == "merge":
        content = merge(base.content or "", content, onto.content or "") if base and onto else None
    if onto and origin and content is not None:
        path = onto.path if editor["path"] == origin.path else editor["path"]
        result, context["problem"] = attempt(
            request, lambda: planners.edit(onto, content=content, path=path or "")
        )
        if not context["problem"]:
            messages.success(
                request, "Saved as a new version." if result else "Nothing changed, so nothing was written."
            )
            return redirect(frame.memory)
        if not (result and result.first.code == CONFLICT):
            return _page(request, frame, context)
    return _conflict(request, frame, context)


def _conflict(request: Request, frame: Frame, context: dict[str, Any]) -> HttpResponse:
    frame = memory_frame.load(frame.memory.store_id, frame.memory.id, context["base_id"])
    head, draft = frame.head, context["editor"]["exact"]
    if head and head.content is None:
        with suppress(ApiError):
            head = live.checked([head]).get(head.id)
    base = _with_text(frame, context["base_id"])
    context |= {"problem": frame.stale, "base_gone": base is None}
    if base is None:
        # The form's path may be one that was redacted along with that version.
        context["editor"]["path"] = head.path if head else ""
    if head and head.content is not None:
        context |= {"theirs": timelines.entries([head])[0]}
        if base and base.content is not None and not frame.stale:
            merged = merge(base.content, draft, head.content)
            context["their_diff"] = diffs.diff(base.content, head.content)
            context["my_diff"] = diffs.diff(base.content, draft)
            context["merged_diff"] = None if merged is None else diffs.diff(head.content, merged)
        else:
            context["replacing_diff"] = diffs.diff(head.content, draft)
    elif head:
        context["problem"] = frame.stale or Problem("The current version could not be read. Try again.")
    return _page(request, frame, context)


def _page(request: Request, frame: Frame, context: dict[str, Any]) -> HttpResponse:
    return render(request, "memories/edit.html", frame.context() | context)
