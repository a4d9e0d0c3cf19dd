"""The review inbox."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.findings import services as findings
from console.mirror import authors, coverage
from console.models import Memory, Role, Version
from console.plans.draft import Invalid
from console.plans.results import Result
from console.review import inbox, marks, planners
from console.review.inbox import Item
from console.web import diffs, inputs, memory_frame, navigation, store_picker
from console.web.access import Request, requires, viewed
from console.web.changes import attempt
from console.web.errors import Problem

_PAGE = 25


def _filters(request: Request) -> dict[str, str]:
    return {name: value for name in ("store", "author") if (value := inputs.key(request.GET, name))}


@requires(Role.VIEWER)
def changes(request: Request) -> HttpResponse:
    filters = _filters(request)
    found = inbox.pending(store_id=filters.get("store", ""), author=filters.get("author", ""))
    items = inbox.listed(found, after=inputs.key(request.GET, "after"), size=_PAGE + 1)
    navigation.recount()
    context = {
        "items": items[:_PAGE],
        "next": items[_PAGE - 1].memory.id if len(items) > _PAGE else "",
        "total": found.count(),
        "options": filters,
        "picker": store_picker.picker([filters.get("store", "")]),
        "authors": authors.choices(),
        "coverage": coverage.of([filters["store"]] if "store" in filters else ()),
        "unscanned": findings.count_unscanned(),
    }
    return render(request, "review/inbox.html", context)


@requires(Role.VIEWER)
def change(request: Request, memory_id: str) -> HttpResponse:
    return _card(request, get_object_or_404(Memory, id=memory_id))


def _card(request: Request, memory: Memory, problem: Problem | None = None) -> HttpResponse:
    """One memory's diff, after the live check of both its ends."""
    ends = [marks.position(memory).version_id, memory.head_id or ""]
    frame = memory_frame.load(memory.store_id, memory.id, *ends)
    item = Item(frame.memory)
    if item.review.version_id not in ends and not frame.stale:
        return _card(request, frame.memory, problem)
    viewed(request, store_id=memory.store_id, memory_id=memory.id, version_id=frame.memory.head_id or "")
    context: dict[str, Any] = {"item": item, "problem": problem or frame.stale, "stale": frame.stale}
    if item.review.version_id == item.state:
        return render(request, "review/card.html#done", context | {"outcome": "Already reviewed."})
    if not frame.stale:
        context |= _comparison(item, frame)
    return render(request, "review/card.html#loaded", context)


def _comparison(item: Item, frame: memory_frame.Frame) -> dict[str, Any]:
    head, base = frame.head, item.base if item.base and item.base.text else None
    if head and head.content is None:
        return {}
    found = findings.highlights_of(head, frame.order) if head else None
    # With nothing reviewed to compare, a deleted memory shows the last text that sessions could read.
    old = base or (None if head else frame.memory.head)
    return {
        "base": base,
        "found": found,
        "diff": diffs.diff(_text(old), _text(head), marks=found.marks if found else None),
        "can_roll_back": bool(head if item.is_new else base) and not frame.memory.store.archived_at,
    }


def _text(version: Version | None) -> str:
    return (version.content if version else "") or ""


@requires(Role.EDITOR, "POST")
def decide(request: Request, memory_id: str) -> HttpResponse:
    """Accepts, rolls back or reopens the state that the card showed."""
    memory, by = get_object_or_404(Memory, id=memory_id), request.user.actor
    do, shown = request.POST.get("do"), inputs.key(request.POST, f"shown-{memory_id}")
    problem, outcome = None, "Accepted."
    if do == "accept":
        marks.accept({memory_id: shown}, by=by)
    elif do == "roll_back":
        item, against = Item(memory), inputs.key(request.POST, f"against-{memory_id}")
        result, problem = attempt(request, lambda: planners.roll_back(item, shown=shown, against=against))
        if result and result.complete:
            outcome = "Deleted." if item.is_new else "Rolled back."
            _accept_own_write(item, result, by=by)
    elif do == "reopen":
        if not marks.reopen(memory, shown, by=by):
            problem = Problem("Someone has reviewed this memory since, so it stays accepted.")
    else:
        raise Invalid("Choose to accept the change or to roll it back.")
    navigation.recount()
    if inbox.pending().filter(id=memory_id).exists():
        again = None if do == "reopen" else Problem("It has been written to again. This is what is new.")
        return _card(request, memory, problem or again)
    context = {"item": Item(memory), "outcome": outcome, "problem": problem, "undo": do == "accept" and shown}
    return render(request, "review/card.html#done", context)


def _accept_own_write(item: Item, result: Result, *, by: str) -> None:
    """Unless a rename slipped in, the memory is as it was reviewed, and needs no second look."""
    step, base = result.first, item.base
    states = {} if step.result_id == item.memory.id else {item.memory.id: marks.DELETION}
    if base and Version.objects.filter(id=step.result_version_id, path=base.path).exists():
        states[step.result_id] = step.result_version_id
    marks.accept(states, by=by)


@requires(Role.EDITOR, "POST")
def accept_selected(request: Request) -> HttpResponse:
    chosen = [inputs.key({"id": value}, "id") for value in request.POST.getlist("memory")]
    if len(chosen) > _PAGE:
        raise Invalid(f"Accept at most {_PAGE} memories at a time.")
    shown = {memory_id: inputs.key(request.POST, f"shown-{memory_id}") for memory_id in chosen}
    if not shown:
        messages.warning(request, "Tick the memories to accept first.")
    else:
        marks.accept(shown, by=request.user.actor)
        messages.success(request, f"Accepted the {len(shown)} selected.")
    if again := inbox.pending().filter(id__in=chosen).count():
        messages.warning(request, f"{again} stayed in the inbox, with changes that had not been shown.")
    return redirect(reverse("review", query=_filters(request)))
