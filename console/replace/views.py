"""The form, and the preview by lines. Progress and the result are on the plan's own page."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console import audit_log
from console.mirror import old_paths
from console.models import Plan, Role, Step, Version
from console.plans import executor, kinds
from console.plans.draft import Invalid
from console.replace import choices, planners, steps, undo
from console.replace.forms import ChoicesForm, ReplaceForm
from console.replace.scope import Scope
from console.search import services as searches
from console.text.matching import split_at_or
from console.web import paging
from console.web.access import Request, requires
from console.web.errors import Problem
from console.web.forms import posted

_NOT_FOUND = "No current memory among these results has exactly that text. Check its spaces and its case."
_HELD_SHOWN = 20


@requires(Role.EDITOR, "GET POST")
def start(request: Request, search_id: str) -> HttpResponse:
    saved = searches.saved_search(request, search_id)
    if saved is None:
        return redirect("search_results", search_id)
    initial = {
        "old": split_at_or(saved.query)[0].strip('"“”'),
        "whole_words": saved.options.get("whole_words"),
    }
    form = ReplaceForm(posted(request), initial=initial)
    if form.is_valid():
        try:
            draft = planners.replace(form.replacement(), Scope.of_search(saved))
            if draft.steps:
                return redirect("replace_preview", executor.propose(draft, by=request.user.actor).id)
            form.add_error(None, _NOT_FOUND)
        except Invalid as error:
            form.add_error(None, str(error))
    return render(request, "replace/start.html", {"form": form, "saved": saved})


@requires(Role.EDITOR, "GET POST")
def preview(request: Request, plan_id: str) -> HttpResponse:
    plan = get_object_or_404(Plan, id=plan_id, kind=steps.KIND)
    if request.method == "POST":
        _act(request, plan, **ChoicesForm(request.POST).options)
    check = steps.check_of(plan)
    if plan.state != Plan.State.DRAFT or check is None:
        return redirect(plan)
    context = {"plan": plan, "typed": check.payload, **kinds.of(plan).context(), **_held(plan)}
    if request.htmx:
        return render(request, "replace/preview.html#summary", context)
    if request.method == "POST":
        return redirect(request.get_full_path())
    return render(request, "replace/preview.html", context | _lines(request, plan))


def _act(request: Request, plan: Plan, *, do: str, shown: list[str], ticked: list[str]) -> None:
    if do == "cancel":
        executor.cancel(plan)
    elif do in ("all", "parts"):
        choices.tick_all(plan, parts=do == "parts")
    elif do == "none":
        choices.untick_all(plan)
    else:
        choices.choose(plan, {key: key in ticked for key in shown})
    if do == "apply":
        executor.approve(plan, by=request.user.actor)


def _held(plan: Plan) -> dict[str, Any]:
    held = plan.steps.filter(state=Step.State.HELD).order_by("id")
    first = list(held[:_HELD_SHOWN])
    bases = Version.objects.select_related("store", "memory").in_bulk([step.base_id for step in first])
    rows = [(bases[step.base_id], step.reason) for step in first if step.base_id in bases]
    return {"held": rows, "held_count": held.count()}


def _lines(request: Request, plan: Plan) -> dict[str, Any]:
    groups = choices.groups(steps.updates(plan))
    page = paging.paged(request, groups)
    # A memory may have been changed, and the version that is quoted here redacted, since this was planned.
    sources = Version.objects.select_related("store").filter(
        id__in=[group.step.base_id for group in page.items]
    )
    checked = old_paths.check_versions(sources)
    standing = {
        version.id: version for version in checked.items if version.path not in (None, old_paths.UNCHECKED)
    }
    rows = [(group, standing[group.step.base_id]) for group in page.items if group.step.base_id in standing]
    shown = [(version.store_id, version.memory_id) for _, version in rows]
    audit_log.record_shown(request.user.actor, shown, where="preview", plan_id=plan.id)
    return {
        "page": page,
        "rows": rows,
        "parts": sum(group.times for group in groups if group.is_part),
        "problem": checked.error and Problem.of(checked.error),
    }


@requires(Role.EDITOR, "POST")
def start_undo(request: Request, plan_id: str) -> HttpResponse:
    draft = undo.undo(get_object_or_404(Plan, id=plan_id))
    return redirect(executor.propose(draft, by=request.user.actor))
