"""Refuses a request that is too large, by its stated length, before anything parses it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from console.models import Role
from console.web import errors

_PUBLIC_BYTES = 2**20


class SizeLimit:
    """It must come before the CSRF check, which parses the body to find its token."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        stated = str(request.META.get("CONTENT_LENGTH", ""))
        if not stated.isdecimal() or int(stated) <= _PUBLIC_BYTES:
            return None
        limit = _limit(request, view)
        if int(stated) > limit:
            return errors.too_large(request, limit)
        return None


def _limit(request: HttpRequest, view: Any) -> int:
    if getattr(view, "role", None) is None:
        return _PUBLIC_BYTES
    may_upload = getattr(request.user, "role", Role.NONE) >= Role.EDITOR
    if may_upload and request.content_type == "multipart/form-data":
        return settings.REQUEST_BYTES
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
