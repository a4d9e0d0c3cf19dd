"""Redacting within one memory: choose versions, clean the current one if it is among them, confirm."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from console.models import Role, Version
from console.plans.draft import Invalid
from console.redaction import services
from console.redaction.cleaning import Cleaning
from console.redaction.forms import MAX_SELECTED, RedactionForm, StartForm
from console.redaction.screens import Screens
from console.text.endings import to_editor
from console.web import diffs, editor, memory_frame, navigation
from console.web.access import Request, requires, viewed
from console.web.errors import Problem

_RETICKED = Problem("The memory changed meanwhile, so check the ticks again.")
_CHANGED = Problem("The memory changed meanwhile, so nothing was written or redacted. Its new text is below.")
_TOO_MANY = f"Look for at most {MAX_SELECTED} pieces of text at a time."


@requires(Role.COMPLIANCE, "GET POST")
@editor.keeps_draft()
def redact(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    frame = memory_frame.load(store_id, memory_id, version_id)
    form = RedactionForm(request.POST)
    if form.has_too_many_pieces:
        raise Invalid(_TOO_MANY)
    head = frame.head
    screens = Screens(
        request,
        frame,
        start=frame.version(version_id),
        whole_history=StartForm(request.GET).whole_history(),
        choices=form.choices(),
        editor=editor.fields(request, (head and head.content) or "", (head and head.path) or ""),
        reference=form.options["reference"],
        delete=form.options["delete"],
    )
    if request.method != "POST":
        viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
        if screens.start == head:
            return screens.clean()
        return screens.choose()
    if form.options["seen_head"] != (head.id if head else ""):
        return _start_from_new_head(screens, form)
    if form.options["screen"] == "choose":
        return _after_choosing(screens, form)
    if head is None or head.content is None:
        return _start_from_new_head(screens, form)
    return _after_cleaning(screens, form, head)


def _start_from_new_head(screens: Screens, form: RedactionForm) -> HttpResponse:
    """Saving what was typed over the old head would lose the write that replaced it."""
    head = screens.frame.head
    if screens.editor["unsaved"]:
        screens.lost_draft = screens.editor["content"]
    screens.editor["unsaved"] = False
    screens.delete = False
    if head:
        screens.editor |= {"content": to_editor(head.content or ""), "path": head.path}
    if form.options["screen"] == "choose":
        return screens.choose(_RETICKED)
    return screens.clean(_CHANGED)


def _after_choosing(screens: Screens, form: RedactionForm) -> HttpResponse:
    head = screens.frame.head
    if form.options["do"] == "find" or form.ticks_are_stale:
        return screens.choose()
    if head and head.id in form.options["version"]:
        return screens.clean()
    if form.options["do"] == "redact":
        return _apply(screens, form, cleaning=None)
    return screens.choose()


def _after_cleaning(screens: Screens, form: RedactionForm, head: Version) -> HttpResponse:
    do = form.options["do"]
    on_preview = form.options["screen"] == "preview"
    if do == "back" and on_preview:
        return screens.clean()
    if do == "back":
        return screens.choose()
    if do == "diff":
        diff = diffs.diff(head.content or "", screens.editor["exact"])
        return render(screens.request, "parts/diff.html", {"diff": diff})
    cleaning = Cleaning(head, screens.editor["exact"], screens.editor["path"], delete=screens.delete)
    try:
        cleaning.step()
    except Invalid as error:
        return screens.clean(Problem.of(error))
    if do == "redact" and on_preview and not form.ticks_are_stale:
        return _apply(screens, form, cleaning)
    return screens.preview(cleaning)


def _apply(screens: Screens, form: RedactionForm, cleaning: Cleaning | None) -> HttpResponse:
    request = screens.request
    try:
        result = services.redact(
            screens.selection(cleaning),
            version_ids=form.options["version"],
            reference=form.options["reference"],
            by=request.user.actor,
        )
    except Invalid as error:
        if cleaning:
            return screens.preview(cleaning, Problem.of(error))
        return screens.choose(Problem.of(error))
    if cleaning and services.cleaning_failed(result):
        return screens.preview(cleaning, Problem.of(result))
    navigation.recount()
    if not result.complete:
        return redirect(result.plan)
    count = services.redacted_count(result)
    messages.success(request, f"Redacted {count:,} version{pluralize(count)}.")
    if result.plan.facts.get("elsewhere"):
        return redirect(result.plan)
    return redirect(screens.frame.memory)
