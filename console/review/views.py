"""The review inbox."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.findings import services as findings
from console.mirror import authors, coverage
from console.models import Memory, Role
from console.plans.draft import Invalid
from console.review import cards, decisions, inbox, marks
from console.review.forms import DecisionForm, InboxForm, SelectionForm
from console.review.inbox import Item
from console.web import navigation, store_picker
from console.web.access import Request, requires, viewed
from console.web.errors import Problem


@requires(Role.VIEWER)
def changes(request: Request) -> HttpResponse:
    form = InboxForm(request.GET)
    store_id = form.options["store"]
    author = form.options["author"]
    found = inbox.pending(store_id=store_id, author=author)
    page = inbox.page(found, after=form.options["after"])
    navigation.recount()
    context = {
        "items": page.items,
        "next": page.next,
        "later_page": bool(form.options["after"]),
        "problem": page.error and Problem.of(page.error),
        "total": found.count(),
        "options": form.filters,
        "picker": store_picker.picker([store_id]),
        "authors": authors.choices(),
        "coverage": coverage.of([store_id] if store_id else (), author=author),
        "unscanned": findings.count_unscanned(),
    }
    return render(request, "review/inbox.html", context)


@requires(Role.VIEWER)
def change(request: Request, memory_id: str) -> HttpResponse:
    return _card(request, get_object_or_404(Memory, id=memory_id))


def _card(request: Request, memory: Memory, problem: Problem | None = None) -> HttpResponse:
    item, frame = cards.load(memory)
    viewed(request, store_id=memory.store_id, memory_id=memory.id, version_id=frame.memory.head_id or "")
    context: dict[str, Any] = {"item": item, "problem": problem or frame.stale, "stale": frame.stale}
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
    navigation.recount()
    if not inbox.pending().filter(id=memory_id).exists():
        return render(request, "review/decided.html", context | {"item": Item(memory)})
    problem = context.get("problem")
    if not problem and form.cleaned_data["do"] != "reopen":
        problem = Problem("It has been written to again. This is what is new.")
    return _card(request, memory, problem)


def _carry_out(memory: Memory, *, do: str, shown: str, against: str, by: str) -> dict[str, Any]:
    """Returns what `review/decided.html` says of it."""
    if do == "accept":
        if decisions.accept({memory.id: shown}, by=by).accepted:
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


@requires(Role.EDITOR, "POST")
def accept_selected(request: Request) -> HttpResponse:
    form = SelectionForm(request.POST)
    if form.is_valid():
        _report(request, decisions.accept(form.cleaned_data["shown"], by=request.user.actor))
    for errors in form.errors.values():
        messages.warning(request, str(errors[0]))
    return redirect(reverse("review", query=InboxForm(request.GET).filters))


def _report(request: Request, done: decisions.Acceptance) -> None:
    if done.accepted == done.selected:
        messages.success(request, f"Accepted the {done.selected} selected.")
    else:
        accepted = f"Accepted {done.accepted} of the {done.selected} selected."
        sentences = [accepted if done.accepted else "Nothing was accepted."]
        if done.needless:
            sentences.append(f"{done.needless} had been reviewed already or are gone.")
        messages.warning(request, " ".join(sentences))
    if done.stayed:
        messages.warning(request, f"{done.stayed} stayed in the inbox, with changes that had not been shown.")
