"""Pages show times in the browser's zone, which `console.js` puts in a cookie.

The cookie decides only how times are shown. A form that takes a date or a time carries the zone that its
label named, so what was typed means the same in another tab, for a colleague and in the worker.
"""

from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

COOKIE = "time_zone"
UTC = ZoneInfo("UTC")

Handler = Callable[[HttpRequest], HttpResponse]
_known_names = cache(available_timezones)


def named(name: str) -> ZoneInfo | None:
    if name in _known_names():
        return ZoneInfo(name)
    return None


def follow_browser(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(named(request.COOKIES.get(COOKIE, ""))):
            return get_response(request)

    return middleware


def exact(moment: datetime, zone: tzinfo | None = None) -> str:
    """The time to the second with its zone, which is the browser's on a page and UTC anywhere else."""
    local = timezone.localtime(moment, zone)
    label = local.tzname() or ""
    if not label.isalpha():
        # Many zones have no abbreviation, only an offset such as +04.
        label = f"UTC{label}"
    return f"{local:%Y-%m-%d %H:%M:%S} {label}"
