"""What every request passes through."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import patch_vary_headers

from console import foreground
from console.api.errors import ApiError
from console.models import Role, User
from console.plans.draft import Invalid
from console.web import errors

Handler = Callable[[HttpRequest], HttpResponse]
_EXTEND_EVERY_SECONDS = 10


def go_first(get_response: Handler) -> Handler:
    """Background work gives way while a page is being made."""
    return foreground.page()(get_response)


def no_store(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Cache-Control"] = "no-store"
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def redirect_by_script(get_response: Handler) -> Handler:
    """`drafts.js` must be told where to go: `fetch` would follow a redirect, and use up its messages."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Keeps-Draft" in request.headers and "Location" in response:
            response.status_code = 200
            response["X-Go-To"] = response["Location"]
            del response["Location"]
        return response

    return middleware


def keep_signed_in(get_response: Handler) -> Handler:
    """Moves a login's end whenever the person acts. A page that polls by itself does not."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # A request that needed no session, such as the health check, must not fail for want of one.
        needed_session = request.session.accessed and response.status_code < 500
        if needed_session and errors.by_person(request) and SESSION_KEY in request.session:
            _extend(request)
        return response

    return middleware


def _extend(request: HttpRequest) -> None:
    session = request.session
    now = time.time()
    if now - session.get("acted_at", 0) > _EXTEND_EVERY_SECONDS:
        session["acted_at"] = now
        latest = session.setdefault("signed_in_at", now) + settings.LONGEST_LOGIN_SECONDS
        # A moment, not an age: an age would start again whenever anything saved the session.
        session.set_expiry(datetime.fromtimestamp(min(now + settings.SESSION_COOKIE_AGE, latest), UTC))


def _is_opened(request: HttpRequest) -> bool:
    """Whether a browser asks for this to show as a page. Its scripts accept anything, and name no type."""
    return request.method == "GET" and "text/html" in request.headers.get("Accept", "")


class Gate:
    """Checks the method, the login and the role, and turns expected errors into pages."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(
        self, request: HttpRequest, view: Any, _: Any, arguments: dict[str, Any]
    ) -> HttpResponse | None:
        if not hasattr(view, "role"):
            raise PermissionDenied
        if view.role is not None:
            if not isinstance(request.user, User):
                # A draft is handed back, but a password never is.
                has_draft = request.method == "POST" and "old_password" not in request.POST
                if has_draft or request.headers.get("HX-Request"):
                    return errors.signed_out(request)
                return redirect_to_login(request.get_full_path())
            if request.user.role < view.role:
                return errors.needs_role(request, Role(view.role))
        if request.method not in view.methods:
            return errors.wrong_method(request, view.methods)
        if hasattr(view, "part_of") and _is_opened(request):
            page, ids = view.part_of
            return redirect(page, *(arguments[name] for name in ids))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, ApiError | Invalid):
            return errors.problem(request, error)
        return None
