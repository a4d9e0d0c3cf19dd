"""Decisions about many changes at once."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console.models import Role
from console.plans.draft import Invalid
from console.review import decisions, first_inbox, inbox, sorting
from console.review.forms import AcceptAllForm, InboxForm, SelectionForm, UndoForm
from console.web import navigation
from console.web.access import Request, requires


@requires(Role.EDITOR, "POST")
def accept_selected(request: Request) -> HttpResponse:
    form = SelectionForm(request.POST)
    if form.is_valid():
        _report(request, decisions.accept_selected(form.cleaned_data["shown"], by=request.user.actor))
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
        if done.refused:
            sentences.append(f"{done.refused} must be looked at one by one.")
        messages.warning(request, " ".join(sentences))
    if done.stayed:
        messages.warning(request, f"{done.stayed} stayed in the inbox, with changes that had not been shown.")


@requires(Role.EDITOR, "POST")
def accept_all(request: Request) -> HttpResponse:
    """Accepts a group, a plan, a dream's output, or everything else that matches."""
    form = AcceptAllForm(request.POST)
    if not form.is_valid():
        raise Invalid("Nothing was accepted. Reload the page and try again.")
    done = decisions.accept_all(
        form.changes(), up_to=form.options["up_to"], counted=form.options["counted"], by=request.user.actor
    )
    navigation.recount()
    context = {"done": done, "filters": form.filters, "totals": inbox.totals}
    return render(request, "review/accepted_all.html", context)


@requires(Role.EDITOR, "POST")
def undo(request: Request) -> HttpResponse:
    form = UndoForm(request.POST)
    if not form.is_valid():
        raise Invalid("Nothing was undone. Reload the page and try again.")
    reopened = decisions.undo(form.cleaned_data["acceptance"], by=request.user.actor)
    messages.success(request, f"Put {reopened:,} back in the inbox.")
    return redirect(reverse("review", query=InboxForm(request.GET).filters))


@requires(Role.EDITOR, "POST")
def add_left_out(request: Request) -> HttpResponse:
    added = first_inbox.add_left_out()
    sorting.catch_up()
    messages.success(request, f"Added {added:,} to the inbox.")
    return redirect("review")
