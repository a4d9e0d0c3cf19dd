"""Any plan: its preview, its progress and its result."""

from django.db.models import Case, Count, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from console import actors
from console.mirror import live
from console.models import Memory, Plan, Role, Session, Step, Store, Version
from console.plans import executor, sources
from console.plans.draft import Invalid
from console.plans.executor import Result
from console.plans.retry import retry
from console.web import errors, inputs, memory_frame
from console.web.access import Request, requires, viewed

_PROBLEMS_FIRST = Case(
    When(state__in=[Step.State.FAILED, Step.State.HELD], then=0), When(state="skipped", then=1), default=2
)


@requires(Role.EDITOR, "GET POST")
def plan(request: Request, plan_id: str) -> HttpResponse:
    """A kind of plan adds to this page with a template named after it in `plans/`."""
    found = get_object_or_404(Plan, id=plan_id)
    if erasure := found.erasures.first():
        return redirect(erasure)
    if request.user.role < (needed := executor.role_needed(found)):
        return errors.needs_role(request, needed)
    if request.method == "POST":
        return redirect(_act(request, found))
    result = Result(found)
    if request.htmx:
        if result.ended:
            return HttpResponseClientRefresh()
        return render(request, "plans/plan.html#progress", {"plan": found, "result": result})
    page = inputs.paged(request, found.steps.order_by(_PROBLEMS_FIRST, "stage", "id"))
    todo = found.steps.filter(state=Step.State.PENDING).values_list("action").annotate(count=Count("*"))
    context = {
        "plan": found,
        "result": result,
        "page": page,
        "by": actors.name(found.actor),
        "todo": [(Step.Action(action).label, count) for action, count in todo.order_by("action")],
        "store": Store.objects.filter(id=found.store_id).first(),
        "session": Session.objects.filter(id=found.facts.get("session_id")).first(),
        "stores": Store.objects.in_bulk(
            {*(s.store_id for s in page.items), *list(found.facts.get("unread", ()))[:20]}
        ),
        "memories": Memory.objects.in_bulk(
            {key for step in page.items for key in (step.memory_id, step.result_id)}
        ),
        "keepers": {
            m.head_id: m for m in Memory.objects.filter(head_id__in={s.keeper_id for s in page.items})
        },
        "can_retry": result.ended and not result.complete and bool(retry(found).steps),
        "unredacted": found.steps.filter(action=Step.Action.REDACT).exclude(state=Step.State.DONE).count(),
    }
    return render(request, [f"plans/{found.kind}.html", "plans/plan.html"], context)


def _act(request: Request, found: Plan) -> Plan:
    match request.POST.get("do"):
        case "apply":
            executor.approve(found, by=request.user.actor)
        case "cancel":
            executor.cancel(found)
        case "retry" if found.state == Plan.State.ENDED:
            if not (draft := retry(found)).steps:
                raise Invalid("Nothing in this plan can be tried again as it stands.")
            return executor.apply(draft, by=request.user.actor).plan
    return found


@requires(Role.EDITOR)
def step(request: Request, plan_id: str, step_id: int) -> HttpResponse:
    """The change that one step would make. It loads on request, as old versions need a live check."""
    found = get_object_or_404(Step, id=step_id, plan_id=plan_id)
    if found.plan.state != Plan.State.DRAFT:
        raise Invalid("This preview has ended. Reload the page.")
    versions = live.checked([*sources.versions_of([found]), *Version.objects.filter(id=found.base_id)])
    new, base = sources.resolve(found, versions), versions.get(found.base_id)
    if new.problem:
        raise Invalid(new.problem)
    old = (base.content if base else None) or ""
    content = "" if found.action == Step.Action.DELETE else old if new.content is None else new.content
    viewed(request, store_id=found.store_id, memory_id=found.memory_id, plan_id=plan_id)
    context = {"diff": memory_frame.diff(old, content), "old_path": base and base.path, "new_path": new.path}
    return render(request, "parts/diff.html", context)
