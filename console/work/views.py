"""Any plan's preview, progress and result, and the list of unfinished work."""

from typing import Any

from django.db.models import Case, Count, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from console import actors, audit_log
from console.mirror import live, old_paths
from console.models import Leftover, Memory, Plan, Role, Step, Store, Version
from console.plans import executor, kinds, sources, unfinished
from console.plans.draft import Invalid
from console.plans.results import Result
from console.web import diffs, errors, navigation, paging
from console.web.access import Request, part_of, requires, viewed
from console.work.forms import PlanForm

_PROBLEMS_FIRST = Case(
    When(state__in=[Step.State.FAILED, Step.State.HELD], then=0),
    When(state__in=[Step.State.SKIPPED, Step.State.PUT_BACK], then=1),
    When(state=Step.State.LEFT_OUT, code__gt="", then=3),
    default=2,
)
_LEFTOVERS_SHOWN = 100


@requires(Role.EDITOR)
def unfinished_work(request: Request) -> HttpResponse:
    page = paging.paged(request, unfinished.plans())
    names = actors.names(plan.actor for plan in page.items)
    stores = Store.objects.in_bulk({plan.store_id for plan in page.items})
    rows = [
        {
            "plan": plan,
            "label": kinds.of(plan).label,
            "by": names.get(plan.actor),
            "store": stores.get(plan.store_id),
            "left": plan.leftovers.count(),
            "first_left": plan.leftovers.order_by("id").first(),
            "allowed": request.user.role >= executor.role_needed(plan),
            "can_retry": unfinished.can_retry(plan),
        }
        for plan in page.items
    ]
    navigation.recount()
    return render(request, "work/unfinished.html", {"page": page, "rows": rows})


@requires(Role.EDITOR, "GET POST")
def plan(request: Request, plan_id: str) -> HttpResponse:
    found = get_object_or_404(Plan, id=plan_id)
    kind = kinds.of(found)
    form = PlanForm(request.POST)
    if kind.managed and form.options["do"] != "dismiss":
        return redirect(kind.url())
    needed = executor.role_needed(found)
    if request.user.role < needed:
        return errors.needs_role(request, needed)
    if request.method == "POST":
        return _act(request, found, form)
    result = Result(found)
    if request.htmx:
        if result.ended:
            navigation.recount()
            return HttpResponseClientRefresh()
        return render(request, "work/plan.html#progress", {"plan": found, "result": result})
    context = _context(request, found)
    shown = [(step.store_id, step.memory_id) for step in context["page"].items if step.memory_id]
    audit_log.record_shown(request.user.actor, shown, where="preview", plan_id=found.id)
    return render(request, kind.template, context)


def _act(request: Request, found: Plan, form: PlanForm) -> HttpResponse:
    by = request.user.actor
    next_page: Plan | str = found
    ticked = form.step_ids("ticked")
    executor.choose_steps(found, wanted=ticked, unwanted=form.step_ids("shown") - ticked)
    if request.htmx:
        return render(request, kinds.of(found).template, _context(request, found))
    match form.options["do"]:
        case "apply":
            executor.approve(found, by=by)
        case "cancel":
            executor.cancel(found)
        case "retry":
            next_page = unfinished.retry(found, by=by)
        case "dismiss":
            unfinished.dismiss(found, by=by)
            next_page = "unfinished"
    navigation.recount()
    return redirect(next_page)


def _context(request: Request, found: Plan) -> dict[str, Any]:
    kind = kinds.of(found)
    result = Result(found)
    steps = result.steps.defer("content").order_by(_PROBLEMS_FIRST, "stage", "id")
    if result.ended:
        # Nothing says any more which file or memory such a step was for.
        steps = steps.exclude(state=Step.State.LEFT_OUT, memory_id="", path=None)
    page = paging.paged(request, steps)
    left = list(result.read_back[:_LEFTOVERS_SHOWN])
    pending = found.steps.filter(state=Step.State.PENDING)
    todo = pending.values_list("action").annotate(count=Count("*")).order_by("action")
    places: list[Step | Leftover] = [*page.items, *left]
    memory_ids = {place.memory_id for place in places} | {step.result_id for step in page.items}
    checked = old_paths.check_memories(Memory.objects.filter(id__in=memory_ids))
    keepers = Memory.objects.filter(head_id__in={step.keeper_id for step in page.items})
    return {
        "plan": found,
        "label": kind.label,
        "tickable": kind.optional_steps and found.state == Plan.State.DRAFT,
        "result": result,
        "page": page,
        "left": left,
        "left_count": result.read_back.count(),
        "by": actors.name(found.actor),
        "todo": [(Step.Action(action).label, count) for action, count in todo],
        "store": Store.objects.filter(id=found.store_id).first(),
        "stores": Store.objects.in_bulk({place.store_id for place in places}),
        "memories": {memory.id: memory for memory in checked.items},
        "unchecked": checked.error,
        "keepers": {memory.head_id: memory for memory in keepers},
        "can_retry": unfinished.can_retry(found),
        "undone_by": _last_undo(found),
        "unredacted": found.steps.filter(action=Step.Action.REDACT).exclude(state=Step.State.DONE).count(),
        **kind.context(),
    }


def _last_undo(found: Plan) -> Plan | None:
    """The latest plan that took back some of this one's changes."""
    undos = Plan.objects.filter(created_at__gte=found.created_at, facts__undoes=found.id)
    return undos.filter(steps__state=Step.State.DONE).order_by("-created_at").first()


@requires(Role.EDITOR)
@part_of("plan", "plan_id")
def step(request: Request, plan_id: str, step_id: int) -> HttpResponse:
    """The change that one step would make. It loads on request, as old versions need a live check."""
    found = get_object_or_404(Step, id=step_id, plan_id=plan_id)
    if found.plan.state != Plan.State.DRAFT:
        raise Invalid("This preview has ended. Reload the page.")
    versions = live.checked([*sources.versions_of([found]), *Version.objects.filter(id=found.base_id)])
    new = sources.resolve(found, versions)
    if new.problem:
        raise Invalid(new.problem)
    base = versions.get(found.base_id)
    old = (base and base.content) or ""
    if found.action == Step.Action.DELETE:
        content = ""
    elif new.content is None:
        content = old
    else:
        content = new.content
    viewed(request, store_id=found.store_id, memory_id=found.memory_id, plan_id=plan_id)
    context = {"diff": diffs.diff(old, content), "old_path": base and base.path, "new_path": new.path}
    return render(request, "parts/diff.html", context)
