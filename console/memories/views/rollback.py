"""Deleting a memory, and bringing an earlier version back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.memories import planners
from console.mirror import tree
from console.models import Role
from console.web import diffs, inputs, memory_frame
from console.web.access import Request, requires, viewed
from console.web.changes import attempt


@requires(Role.EDITOR, "GET POST")
def delete(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    problem = None
    if request.method == "POST":
        memory = memory_frame.load(store_id, memory_id, ask=False).memory
        _, problem = attempt(
            request, lambda: planners.delete(memory, seen_head=inputs.key(request.POST, "seen_head"))
        )
        if not problem:
            return redirect(memory)
    frame = memory_frame.load(store_id, memory_id)
    if frame.head is None:
        return redirect(frame.memory)
    return render(request, "memories/delete.html", frame.context() | {"problem": problem})


@requires(Role.EDITOR, "GET POST")
def roll_back(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    problem = None
    if request.method == "POST":
        to = memory_frame.load(store_id, memory_id, ask=False).version(version_id)
        seen_head, path = inputs.key(request.POST, "seen_head"), request.POST.get("path", "")
        result, problem = attempt(request, lambda: planners.roll_back(to, seen_head=seen_head, path=path))
        if result and result.complete:
            messages.success(
                request, "Created again, under a new id." if to.memory.deleted_at else "Rolled back."
            )
            return redirect("memory", store_id, result.first.result_id)
    frame = memory_frame.load(store_id, memory_id, version_id)
    version = frame.version(version_id)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
    context = {"version": version, "number": frame.number(version_id), "problem": problem}
    if version.content is not None and not frame.stale:
        context["diff"] = diffs.diff((frame.head.content if frame.head else "") or "", version.content)
    path = request.POST.get("path", frame.memory.path or "")
    taken = not frame.head and tree.live(store_id).filter(path=path).exists()
    return render(
        request,
        "memories/roll_back.html",
        frame.context(around=version_id) | context | {"path": path, "taken": taken},
    )
