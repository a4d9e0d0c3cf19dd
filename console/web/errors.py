"""Pages for what can go wrong. Each says what happened and what to do."""

import sys
from dataclasses import dataclass, replace
from typing import Self

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from console import audit_log
from console.api.errors import ApiError, Passing
from console.db import trouble
from console.models import Memory, Role, Store, User
from console.plans.results import Result


@dataclass(frozen=True)
class Problem:
    """What `parts/problem.html` shows."""

    message: str
    request_id: str = ""
    detail: str = ""
    # The code of the step that did not succeed.
    code: str = ""

    @classmethod
    def of(cls, cause: Exception | Result) -> Self:
        if isinstance(cause, ApiError):
            return cls(str(cause), cause.request_id, cause.detail)
        if isinstance(cause, Exception):
            return cls(str(cause))
        step = cause.first_problem
        if step is None:
            return cls("This is still under way.")
        return cls(step.reason, step.request_id, cause.detail, step.code)


def by_person(request: HttpRequest) -> bool:
    """False for a page that polls or loads its parts by itself."""
    return "HX-Request" not in request.headers or "X-Person-Acted" in request.headers


def _page(request: HttpRequest, title: str, found: Problem, status: int) -> HttpResponse:
    template = "parts/problem.html" if request.headers.get("HX-Request") else "errors/problem.html"
    return render(request, template, {"title": title, "problem": found}, status=status)


def problem(request: HttpRequest, error: Exception) -> HttpResponse:
    found = Problem.of(error)
    if isinstance(error, Passing) and request.method == "GET":
        found = replace(found, message=f"{found.message} Nothing was lost. Reload to try again.")
    return _page(request, "That did not work", found, 200)


def needs_role(request: HttpRequest, role: Role) -> HttpResponse:
    """Refuses the request, and records that in the audit log."""
    assert isinstance(request.user, User)
    if request.method == "POST" or by_person(request):
        _record_refusal(request, request.user)
    message = f"This needs the {role.label} role. An admin can grant it."
    if request.user.role == Role.NONE:
        message = "You are signed in, but have no role yet. Ask an admin to grant you one, then reload."
    return _page(request, "Not allowed", Problem(message), 403)


def _record_refusal(request: HttpRequest, user: User) -> None:
    assert request.resolver_match
    ids = request.resolver_match.kwargs
    # Anything can be typed into a URL, so only ids that the console knows are recorded.
    store = Store.objects.filter(id=ids.get("store_id")).values_list("id", flat=True)
    memory = Memory.objects.filter(id=ids.get("memory_id")).values_list("id", flat=True)
    audit_log.record(
        user.actor,
        "needs_role",
        outcome="refused",
        store_id=store.first() or "",
        memory_id=memory.first() or "",
        detail=request.resolver_match.url_name or "",
    )


def signed_out(request: HttpRequest) -> HttpResponse:
    """Holds on to what was posted, so that an expired login does not eat a draft."""
    fields = [(k, v) for k, values in request.POST.lists() for v in values if k != "csrfmiddlewaretoken"]
    return render(request, "errors/signed_out.html", {"fields": fields}, status=401)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "The form could not be verified, so nothing was changed. Allow cookies, reload it and try again."
    )
    context = {
        "title": "Form not accepted",
        "problem": Problem(message),
        "draft": request.POST.get("content"),
    }
    return render(request, "errors/problem.html", context, status=403)


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    message = (
        f"What was sent is larger than {limit // 2**20} MiB, so it was not read and nothing was changed."
    )
    if request.user.is_authenticated:
        message += " Go back and send less at a time."
    else:
        message += " You are not signed in. Sign in in another tab, then go back and try again."
    return _page(request, "Too large", Problem(message), 413)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    limits = {
        RequestDataTooBig: f"{(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 2**20} MiB of text",
        TooManyFieldsSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields",
        TooManyFilesSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files",
    }
    for kind, limit in limits.items():
        if isinstance(exception, kind):
            return _bare(f"The form had more than {limit}, so nothing was changed. Send less at a time.", 400)
    return _bare("The request was malformed, or for a host name that this console does not serve.", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, "Not allowed", Problem("You may not open this page."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is nothing at this address. It may have been deleted or have expired."
    return _page(request, "Not found", Problem(message), 404)


def wrong_method(request: HttpRequest, allowed: list[str]) -> HttpResponse:
    """Such as a form's address that is opened again, from the history or after signing in."""
    message = "This address has no page of its own. Opening it changed nothing."
    response = _page(request, "Nothing to show here", Problem(message), 405)
    response["Allow"] = ", ".join(allowed)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    cause = trouble.explain(sys.exception())
    if cause:
        return _bare(f"{cause} Please tell whoever runs the console.", 503)
    advice = "Go back and try again. If it happens again, tell whoever runs the console: its log says where."
    return _bare(f"The console met an internal error. {advice}", 500)


def _bare(message: str, status: int) -> HttpResponse:
    """Needs neither the database nor the request."""
    context = {"title": "That did not work", "problem": Problem(message)}
    return HttpResponse(render_to_string("errors/problem.html", context), status=status)
