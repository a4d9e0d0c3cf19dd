"""Reading request parameters that people can mistype."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.http import HttpRequest, QueryDict

from console.plans.draft import Invalid


def params(request: HttpRequest) -> QueryDict:
    return request.POST if request.method == "POST" else request.GET


def key(data: Mapping[str, Any], name: str) -> str:
    """An id or a fixed word, safe to look up in any database."""
    return str(data.get(name) or "").replace("\0", "")[:100]


def whole_number(data: Mapping[str, Any], name: str, default: int = 0) -> int:
    value = key(data, name)
    return int(value) if value.isdecimal() and len(value) < 9 else default


def days(data: Mapping[str, Any]) -> tuple[datetime | None, datetime | None]:
    """The start of the day `since`, and the end of the day `until`, in UTC."""

    def start(name: str, later: int) -> datetime | None:
        if not (value := key(data, name)):
            return None
        try:
            return datetime.combine(date.fromisoformat(value), time(), UTC) + timedelta(days=later)
        except (ValueError, OverflowError):
            raise Invalid("Write dates as year-month-day, such as 2027-01-31.") from None

    return start("since", 0), start("until", 1)
