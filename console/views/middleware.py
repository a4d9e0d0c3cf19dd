"""What every request passes through."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.utils.cache import patch_vary_headers

from console.api.errors import ApiError
from console.models import Role, User
from console.plans.draft import Invalid
from console.views import errors

Handler = Callable[[HttpRequest], HttpResponse]


def no_store(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Cache-Control"] = "no-store"
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


class Gate:
    """Checks the method, the login and the role, and turns expected errors into pages."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if not hasattr(view, "role"):
            raise PermissionDenied
        if view.role is not None:
            if not isinstance(request.user, User):
                if request.method == "POST" or request.headers.get("HX-Request"):
                    return errors.signed_out(request)
                return redirect_to_login(request.get_full_path())
            if request.user.role < view.role:
                return errors.needs_role(request, Role(view.role))
        return None if request.method in view.methods else HttpResponseNotAllowed(view.methods)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.problem(request, error) if isinstance(error, ApiError | Invalid) else None
