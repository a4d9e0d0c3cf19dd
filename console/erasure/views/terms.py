"""The preview of a case about text, and the choices made on it."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console import audit_log
from console.erasure.forms import CaseForm, ChoicesForm
from console.erasure.terms import choices, download, summaries
from console.erasure.terms.subject import Terms
from console.erasure.views import coverage
from console.erasure.views.cards import cards_for
from console.mirror import live, old_paths
from console.models import Erasure, Match, Memory, Role, Version
from console.plans.draft import Invalid
from console.text.markup import Mark
from console.text.matching import near_misses
from console.web import diffs, editor, paging, quotes
from console.web.access import Request, part_of, requires, viewed
from console.web.errors import Problem

_PAGE = 25
_NEAR_MISSES_SHOWN = 50


def preview(request: Request, case: Erasure, context: dict[str, Any]) -> HttpResponse:
    waiting = case.matches.filter(approved=False)
    ordered = waiting.order_by("-named", "-archived", "-in_head", "store_id", "id")
    page = paging.paged(request, ordered, _PAGE)
    elsewhere = waiting.exclude(id__in=[match.id for match in page.items]).only("erasure", "choice")
    near = Version.objects.filter(id__in=case.facts["near_misses"][:_NEAR_MISSES_SHOWN], redacted_at=None)
    near_misses = list(near.select_related("memory", "store"))
    old_paths.check_memories([version.memory for version in near_misses])
    shown = [(match.store_id, match.memory_id) for match in page.items]
    audit_log.record_shown(request.user.actor, shown, where="preview", target=case.id)
    context |= coverage.context(case, set(waiting.values_list("store_id", flat=True)))
    context |= {
        "page": page,
        "cards": cards_for(case, page.items),
        "elsewhere": choices.digest(elsewhere),
        "summary": summaries.summary(case),
        "hits": summaries.hits(case),
        "left_out": Terms(case).read().left_out,
        "broad": summaries.broad_terms(case),
        "near_misses": near_misses,
        "lost_without_match": _lost_without_match(case),
    }
    return render(request, "erasure/terms/preview.html", context)


def _lost_without_match(case: Erasure) -> QuerySet[Memory]:
    """Memories whose edit by hand was lost, and which have no card to say so, as no term is left in them."""
    lost = Memory.objects.filter(id__in=case.facts.get("edits_lost", ()), deleted_at=None)
    with_card = case.matches.filter(approved=False).values("memory_id")
    return lost.exclude(id__in=with_card).select_related("store")


def submit(request: Request, case: Erasure) -> HttpResponse | None:
    """Saves the choices on the page, whichever button was pressed, and then does what it says."""
    form = ChoicesForm(request.POST)
    by = request.user.actor
    if form.options["do"] == "erase":
        choices.approve(case, form.seen(), by=by)
        return None
    choices.save(case, form.seen(), for_all=form.options["for_all"])
    if form.options["do"] == "download":
        headers = {"Content-Disposition": f'attachment; filename="access-request-{case.id}.zip"'}
        return HttpResponse(download.download(case, by=by), content_type="application/zip", headers=headers)
    if form.options["page"]:
        return redirect(reverse("erasure", args=[case.id], query={"page": form.options["page"]}))
    return None


def _waiting(erasure_id: str, match_id: int) -> Match:
    open_cases = Erasure.objects.filter(state=Erasure.State.PREVIEW, type=Erasure.Type.TEXT)
    found = Match.objects.filter(erasure__in=open_cases, approved=False).select_related("erasure")
    return get_object_or_404(found, id=match_id, erasure_id=erasure_id)


@requires(Role.COMPLIANCE, "POST")
def choose(request: Request, erasure_id: str, match_id: int) -> HttpResponse:
    match = _waiting(erasure_id, match_id)
    case = match.erasure
    context: dict[str, Any] = {"case": case}
    try:
        choices.choose(match, ChoicesForm(request.POST).choice_for(match_id), content=match.content)
    except Invalid as error:
        context["card_problem"] = Problem.of(error)
    context |= coverage.context(case, set())
    context |= {"card": cards_for(case, [match])[0], "summary": summaries.summary(case)}
    return render(request, "erasure/terms/chosen.html", context)


@requires(Role.COMPLIANCE, "GET POST")
@editor.keeps_draft()
def edit(request: Request, erasure_id: str, match_id: int) -> HttpResponse:
    match = _waiting(erasure_id, match_id)
    memory = get_object_or_404(Memory, id=match.memory_id)
    original = _previewed_text(match, memory)
    fields = editor.fields(request, original if match.content is None else match.content, "")
    if CaseForm(request.POST).options["do"] == "diff":
        return render(request, "parts/diff.html", {"diff": diffs.diff(original, fields["exact"])})
    context: dict[str, Any] = {"case": match.erasure, "memory": memory, "editor": fields}
    if request.method == "POST":
        try:
            choices.choose(match, Match.Choice.EDIT, content=fields["exact"])
        except Invalid as error:
            context["problem"] = Problem.of(error)
        else:
            return redirect(match.erasure)
    viewed(request, store_id=match.store_id, memory_id=match.memory_id, target=erasure_id)
    return render(request, "erasure/terms/edit.html", context)


def _previewed_text(match: Match, memory: Memory) -> str:
    """An edit is of the previewed version. Whatever an agent has written since is merged in later."""
    previewed = Version.objects.filter(id=match.head_id)
    if memory.head_id == match.head_id:
        base = previewed.first()
    else:
        base = live.checked(previewed).get(match.head_id)
    if base is None or base.content is None:
        raise Invalid("The version in this preview has been redacted since, so it cannot be edited by hand.")
    return base.content


@requires(Role.COMPLIANCE)
@part_of("erasure", "erasure_id")
def quote(request: Request, erasure_id: str, version_id: str) -> HttpResponse:
    """An old version's matches, or failing that its near misses, after the live check."""
    case = get_object_or_404(Erasure, id=erasure_id, type=Erasure.Type.TEXT)
    if case.state not in (Erasure.State.PREVIEW, Erasure.State.APPROVAL):
        raise Invalid("This preview has ended. Reload the page.")
    matcher = Terms(case).matcher()
    version = live.checked(Version.objects.filter(id=version_id)).get(version_id)
    if version is None:
        return render(request, "parts/quote.html")
    content = version.content or ""
    marks = [Mark(*span) for span in matcher.spans(content) or near_misses(matcher, content)]
    return render(request, "parts/quote.html", {"quote": quotes.quote(matcher, version, marks)})
