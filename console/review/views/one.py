"""One memory's open row, and the decisions about it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from console.mirror import old_paths
from console.models import Memory, Role
from console.plans.draft import Invalid
from console.review import backlog, cards, decisions, inbox, marks, rows, sorting
from console.review.forms import DecisionForm
from console.review.item import Item
from console.web import navigation
from console.web.access import Request, part_of, requires, viewed
from console.web.errors import Problem


@requires(Role.VIEWER)
@part_of("review")
def change(request: Request, memory_id: str) -> HttpResponse:
    return _card(request, get_object_or_404(Memory, id=memory_id))


@requires(Role.VIEWER)
@part_of("review")
def checked_path(request: Request, memory_id: str, of_group: bool = False) -> HttpResponse:
    """A deleted memory's path may have been redacted elsewhere, and the inbox does not wait to be told."""
    memory = get_object_or_404(Memory, id=memory_id)
    old_paths.check_memories([memory])
    path = rows.path_pattern(memory) if of_group else memory.path
    return render(request, "review/path.html", {"path": path})


def _card(request: Request, memory: Memory, problem: Problem | None = None) -> HttpResponse:
    item, frame = cards.load(memory)
    viewed(request, store_id=memory.store_id, memory_id=memory.id, version_id=frame.memory.head_id or "")
    context: dict[str, Any] = {
        "item": item,
        "problem": problem or frame.stale,
        "stale": frame.stale,
        "totals": inbox.totals,
    }
    if item.review.version_id == item.state:
        return render(request, "review/decided.html", context | {"outcome": "Already reviewed."})
    if not frame.stale:
        context |= cards.comparison(item, frame)
    return render(request, "review/change.html", context)


@requires(Role.EDITOR, "POST")
def decide(request: Request, memory_id: str) -> HttpResponse:
    """Accepts, rolls back or reopens the state that the card showed."""
    memory = get_object_or_404(Memory, id=memory_id)
    form = DecisionForm(request.POST, memory_id=memory_id)
    if not form.is_valid():
        raise Invalid("Choose to accept the change or to roll it back.")
    context = _carry_out(memory, by=request.user.actor, **form.cleaned_data)
    if form.cleaned_data["do"] == "reopen":
        sorting.sort_batch(among=[memory_id])
    navigation.recount()
    if not backlog.pending().filter(id=memory_id).exists():
        return render(
            request, "review/decided.html", context | {"item": Item(memory), "totals": inbox.totals}
        )
    problem = context.get("problem")
    if not problem and form.cleaned_data["do"] != "reopen":
        problem = Problem("It has been written to again. This is what is new.")
    return _card(request, memory, problem)


def _carry_out(memory: Memory, *, do: str, shown: str, against: str, by: str) -> dict[str, Any]:
    """Returns what `review/decided.html` says of it."""
    if do == "accept":
        if marks.accept({memory.id: shown}, by=by):
            return {"outcome": "Accepted.", "undo": shown}
        return {"outcome": "Already reviewed."}
    if do == "reopen":
        if marks.reopen(memory, shown, by=by):
            return {}
        return {"problem": Problem("Someone has reviewed this memory since, so it stays accepted.")}
    item = Item(memory)
    try:
        result = decisions.roll_back(item, shown=shown, against=against, by=by)
    except Invalid as error:
        return {"problem": Problem.of(error)}
    if not result.complete:
        return {"problem": Problem.of(result)}
    return {"outcome": "Deleted." if item.is_new else "Rolled back."}
