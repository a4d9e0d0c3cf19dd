"""An erasure's preview: its page, the choices made on it, and the access download."""

import hashlib
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console import audit_log
from console.db.transactions import write_transaction
from console.erasure import access, cases, summaries
from console.erasure.replanning import matcher_for
from console.erasure.views.cards import cards_for
from console.mirror import live
from console.models import Erasure, Match, Memory, Role, Store, Version
from console.plans.draft import Invalid
from console.text.markup import Mark
from console.text.matching import near_misses
from console.web import diffs, editor, inputs, paging, quotes
from console.web.access import Request, requires, viewed
from console.web.errors import Problem

Choice = Match.Choice

_PAGE = 25
_NEAR_MISSES_SHOWN = 50


def context(request: Request, case: Erasure) -> dict[str, Any]:
    waiting = case.matches.filter(approved=False).order_by(
        "-named", "-archived", "-in_head", "store_id", "id"
    )
    page = paging.paged(request, waiting, _PAGE)
    near = Version.objects.filter(id__in=case.facts["near_misses"][:_NEAR_MISSES_SHOWN], redacted_at=None)
    unread = Store.objects.in_bulk(list(case.facts["unread"]))
    return {
        "page": page,
        "cards": cards_for(case, page.items),
        "elsewhere": _digest(
            waiting.exclude(id__in=[match.id for match in page.items]).only("erasure", "choice")
        ),
        "summary": summaries.summary(case),
        "broad": summaries.broad_terms(case),
        "running": summaries.running_sessions(case),
        "near_misses": near.select_related("memory", "store"),
        "unread": [(key, unread.get(key), why) for key, why in case.facts["unread"].items()],
    }


def submit(request: Request, case: Erasure) -> HttpResponse | None:
    """Saves the choices on the page, whichever button was pressed, and then does what it says."""
    by, do, post = request.user.actor, request.POST.get("do", ""), request.POST
    if inputs.whole_number(post, "round") != case.facts["previews"]:
        return None
    with write_transaction():
        waiting = list(case.matches.filter(approved=False))
        posted = {match.id: choice for match in waiting if (choice := post.get(f"choice-{match.id}"))}
        shown = set(post.getlist("shown"))
        decided_unseen = any(m.choice and str(m.id) in shown and m.id not in posted for m in waiting)
        moved = decided_unseen or post.get("elsewhere") != _digest(
            m for m in waiting if str(m.id) not in shown
        )
        for match in waiting:
            if match.id in posted:
                cases.choose(match, posted[match.id], by=by, content=match.content)
        if do.startswith("all-"):
            cases.choose_for_all(waiting, do.removeprefix("all-"), by=by)
        if do == "erase" and not moved:
            cases.approve(case, by=by, seen_round=case.facts["previews"])
    if do == "erase" and moved:
        raise Invalid(
            "Someone changed the choices after you opened this page. Nothing was erased: check them again."
        )
    if do == "download":
        return _download(case, by)
    if do.startswith("page-"):
        return redirect(f"{case.get_absolute_url()}?page={inputs.whole_number({'page': do[5:]}, 'page')}")
    return None


def _digest(others: Iterable[Match]) -> str:
    """Stands for the choices on other pages, so that approving covers only what was there to be seen."""
    return hashlib.sha256(repr(sorted((match.id, match.choice) for match in others)).encode()).hexdigest()


def _download(case: Erasure, by: str) -> HttpResponse:
    body = access.download(case, matcher_for(case))
    for store_id in set(case.matches.exclude(choice=Choice.OTHER).values_list("store_id", flat=True)) or {""}:
        audit_log.record(by, "download", store_id=store_id, target=case.id, reference=case.reference)
    headers = {"Content-Disposition": f'attachment; filename="access-request-{case.id}.zip"'}
    return HttpResponse(body, content_type="application/zip", headers=headers)


def _waiting(erasure_id: str, match_id: int) -> Match:
    found = Match.objects.filter(erasure__state=Erasure.State.PREVIEW, approved=False).select_related(
        "erasure"
    )
    return get_object_or_404(found, id=match_id, erasure_id=erasure_id)


@requires(Role.COMPLIANCE, "POST")
def choose(request: Request, erasure_id: str, match_id: int) -> HttpResponse:
    match, problem = _waiting(erasure_id, match_id), None
    try:
        cases.choose(
            match, request.POST.get(f"choice-{match_id}", ""), by=request.user.actor, content=match.content
        )
    except Invalid as error:
        problem = Problem.of(error)
    case = match.erasure
    found = {"case": case, "card": cards_for(case, [match])[0], "summary": summaries.summary(case)}
    return render(request, "erasure/chosen.html", found | {"card_problem": problem})


@requires(Role.COMPLIANCE, "GET POST")
def edit(request: Request, erasure_id: str, match_id: int) -> HttpResponse:
    match, problem = _waiting(erasure_id, match_id), None
    memory = get_object_or_404(Memory, id=match.memory_id)
    # The edit is of the previewed version. Whatever an agent has written since is merged in later.
    previewed = Version.objects.filter(id=match.head_id)
    base = (
        previewed.first() if memory.head_id == match.head_id else live.checked(previewed).get(match.head_id)
    )
    if base is None or base.content is None:
        raise Invalid("The version in this preview has been redacted since, so it cannot be edited by hand.")
    original = base.content
    fields = editor.fields(request, original if match.content is None else match.content, "")
    if request.POST.get("do") == "diff":
        return render(request, "parts/diff.html", {"diff": diffs.diff(original, fields["exact"])})
    if request.method == "POST":
        try:
            cases.choose(match, Choice.EDIT, by=request.user.actor, content=fields["exact"])
            return redirect(match.erasure)
        except Invalid as error:
            problem = Problem.of(error)
    viewed(request, store_id=match.store_id, memory_id=match.memory_id, target=erasure_id)
    found = {"case": match.erasure, "memory": memory, "editor": fields, "problem": problem}
    return render(request, "erasure/edit.html", found)


@requires(Role.COMPLIANCE)
def quote(request: Request, erasure_id: str, version_id: str) -> HttpResponse:
    """An old version's matches, or failing that its near misses, after the live check."""
    case = get_object_or_404(Erasure, id=erasure_id)
    if case.state != Erasure.State.PREVIEW:
        raise Invalid("This preview has ended. Reload the page.")
    matcher = matcher_for(case)
    version = live.checked(Version.objects.filter(id=version_id)).get(version_id)
    content = (version and version.content) or ""
    marks = [Mark(*span) for span in matcher.spans(content) or near_misses(matcher, content)]
    return render(request, "parts/quote.html", {"quote": version and quotes.quote(matcher, version, marks)})
