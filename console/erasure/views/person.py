"""The preview of a request about a person, and the answers given on it."""

import logging
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console import audit_log
from console.api.errors import ApiError
from console.db import trouble
from console.erasure import batch, estimate
from console.erasure.person import cards, requests, work
from console.erasure.person.forms import AnswerForm, PassageForm
from console.erasure.person.subject import PersonScan
from console.erasure.views import coverage
from console.mirror import live
from console.models import Erasure, Role, Version
from console.plans.draft import Invalid
from console.web import paging
from console.web.access import Request, part_of, requires
from console.web.errors import Problem

State = Erasure.State

_TEMPLATE = "erasure/person/preview.html"
_MEMORIES_A_PAGE = 20
_QUESTIONS_SHOWN = 15
_KEPT_SHOWN = 30
_SESSIONS_SHOWN = 300

logger = logging.getLogger(__name__)


def preview(request: Request, case: Erasure, context: dict[str, Any]) -> HttpResponse:
    """A request whose search fails still has a page, on which it can be cancelled."""
    try:
        found = _context(request, case)
    except Exception as error:
        if isinstance(error, ApiError | Invalid) or trouble.explain(error):
            raise
        logger.exception("A request could not be searched for")
        return render(request, "erasure/person/failed.html", context | {"case": case}, status=500)
    return render(request, _TEMPLATE, context | found)


def _context(request: Request, case: Erasure) -> dict[str, Any]:
    scan = requests.scan_for_page(case)
    report = scan.report
    sorter = cards.Cards(scan)
    changed = sorter.changed_memories() if case.type == Erasure.Type.PERSON else []
    page = paging.paged(request, changed, _MEMORIES_A_PAGE)
    asked = requests.questions(case, report)
    questions = asked
    if len(questions) > _QUESTIONS_SHOWN:
        questions = sorted(questions, key=lambda question: not question.is_open)[:_QUESTIONS_SHOWN]
    kept = sorter.kept()
    context = {
        "case": case,
        "report": report,
        "clues": [(clue, report.hits[clue.key]) for clue in report.clues],
        "forms": report.forms.most_common(),
        "questions": [sorter.question(question) for question in questions],
        "open_count": sum(question.is_open for question in asked),
        "more_questions": len(asked) - len(questions),
        "page": page,
        "memories": [sorter.memory(result) for result in page.items],
        "kept": [sorter.place(place) for place in kept[:_KEPT_SHOWN]],
        "kept_count": len(kept),
        "kept_stores": len(scan.kept_stores()),
        "has_next_request": batch.has_others(case),
    }
    sorter.load_memories()
    shown = [(each.memory.store_id, each.memory.id) for each in sorter.shown if each.memory]
    audit_log.record_shown(request.user.actor, shown, where="preview", target=case.id)
    affected = {match.store_id for match in scan.work.matches}
    return context | _changes(scan) | coverage.context(case, affected)


def _changes(scan: PersonScan) -> dict[str, Any]:
    """What happens to stores and sessions, and what it all adds up to."""
    todo = scan.work
    answers = scan.case.answers
    return {
        "stores": [
            (todo.store_rows.get(result.store.id), result, cards.store_changes(result))
            for result in todo.stores
        ],
        "sessions": [
            (result.session.id, cards.session_changes(result)) for result in todo.sessions[:_KEPT_SHOWN]
        ],
        "own_sessions": [
            (session, answers.get(work.deletion_key(session.id), False))
            for session in todo.own_sessions[:_SESSIONS_SHOWN]
        ],
        "session_count": len(todo.sessions),
        "own_store_count": len(todo.own_stores),
        "own_session_count": len(todo.own_sessions),
        "lasting_questions": todo.lasting_questions(),
        "totals": work.totals(todo.matches),
        "estimate": estimate.of(todo.matches),
        "place_count": len(todo.places()),
        "seen": todo.digest(),
    }


def open_request(erasure_id: str) -> Erasure:
    case = get_object_or_404(Erasure.objects.exclude(type=Erasure.Type.TEXT), id=erasure_id)
    if case.state not in (State.PREVIEW, State.APPROVAL):
        raise Invalid("This preview has ended. Reload the page.")
    return case


@requires(Role.COMPLIANCE, "POST")
def answer(request: Request, erasure_id: str) -> HttpResponse:
    case = open_request(erasure_id)
    form = AnswerForm(request.POST)
    context: dict[str, Any] = {}
    try:
        _apply(request, case, form)
    except Invalid as error:
        case.refresh_from_db()
        context = {"answer_problem": Problem.of(error), "typed": form.options["identifier"]}
    if request.htmx:
        return render(request, f"{_TEMPLATE}#request", context | _context(request, case))
    if context:
        return preview(request, case, context)
    return redirect(case)


def _apply(request: Request, case: Erasure, form: AnswerForm) -> None:
    sent = form.options
    match sent["do"]:
        case "tick":
            requests.tick(case, listed=sent["listed"], ticked=sent["ticked"])
        case "add":
            requests.add_identifier(case, sent["identifier"])
        case "choose":
            requests.choose_for_memory(case, sent["memory"], sent["choice"])
        case "delete":
            requests.choose_deletions(case, listed=sent["listed"], ticked=sent["ticked"])
        case "delete-all":
            requests.choose_deletions(case, listed=sent["listed"], ticked=sent["listed"])
        case "due":
            if not sent["due_on"]:
                raise Invalid("Write the due date as year-month-day, such as 2027-01-31.")
            requests.change_due_date(case, sent["due_on"], by=request.user.actor)
        case _:
            requests.answer(case, form.answers(), withdraw=sent["withdraw"])


@requires(Role.COMPLIANCE)
@part_of("erasure", "erasure_id")
def passage(request: Request, erasure_id: str, version_id: str) -> HttpResponse:
    """A passage of an old version, after the live check."""
    open_request(erasure_id)
    window = PassageForm(request.GET).window()
    version = live.checked(Version.objects.filter(id=version_id)).get(version_id)
    context = {}
    if version and not version.redacted_at:
        text = version.path if window.in_path else version.content
        context["html"] = window.html(text or "")
    return render(request, "erasure/person/passage.html#checked", context)
