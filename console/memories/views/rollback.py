"""Deleting a memory, and bringing an earlier version back."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.memories import cautions, planners
from console.memories.forms import CautionsForm, ConfirmForm
from console.memories.views.cautioning import apply_with_mends
from console.memories.views.problems import attempt_with_path
from console.mirror import tree
from console.models import Role
from console.web import diffs, memory_frame
from console.web.access import Request, requires, viewed
from console.web.changes import attempt
from console.web.errors import Problem
from console.web.forms import posted


@requires(Role.EDITOR, "GET POST")
def delete(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    form = ConfirmForm(posted(request))
    problem = None
    if form.is_valid():
        memory = memory_frame.load(store_id, memory_id, ask=False).memory
        draft = planners.delete(memory, seen_head=form.options["seen_head"])
        answers = CautionsForm(request.POST).options
        if len(cautions.about(draft.steps[0]).breakage.links) > (answers["seen_links"] or 0):
            problem = Problem("Nothing was deleted, as more links lead here than the page showed.")
        elif answers["links"] == cautions.MEND:
            return apply_with_mends(request, draft.steps[0])
        else:
            _, problem = attempt(request, lambda: draft)
        if not problem:
            return redirect(memory)
    frame = memory_frame.load(store_id, memory_id)
    if frame.head is None:
        return redirect(frame.memory)
    [deletion] = planners.delete(frame.memory, seen_head=frame.head.id).steps
    context = {"problem": problem, "breakage": cautions.links_known_to_break(deletion)}
    return render(request, "memories/delete.html", frame.context() | context)


@requires(Role.EDITOR, "GET POST")
def roll_back(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    """For a deleted memory, this is Undelete."""
    form = ConfirmForm(posted(request))
    problem = None
    if form.is_valid():
        to = memory_frame.load(store_id, memory_id, ask=False).version(version_id)
        result, problem = attempt_with_path(request, partial(planners.roll_back, to, **form.options))
        if result and result.complete:
            said = "Created again, under a new id." if to.memory.deleted_at else "Rolled back."
            messages.success(request, said)
            return redirect("memory", store_id, result.first.result_id)
    frame = memory_frame.load(store_id, memory_id, version_id)
    version = frame.version(version_id)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
    path = form.data.get("path", frame.memory.path or "")
    context: dict[str, Any] = {
        "version": version,
        "number": frame.number(version_id),
        "problem": problem,
        "path": path,
        "taken": not frame.head and tree.live(store_id).filter(path=path).exists(),
    }
    if version.content is not None and not frame.stale:
        current = frame.head.content if frame.head else ""
        context["diff"] = diffs.diff(current or "", version.content)
    return render(request, "memories/roll_back.html", frame.context(around=version_id) | context)
