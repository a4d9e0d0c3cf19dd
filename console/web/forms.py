"""The fields and forms that features share."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import HttpRequest, QueryDict

from console.plans.draft import Invalid
from console.text.endings import from_editor, to_editor
from console.web import time_zones

_KEY_CHARS = 100
_UNKNOWN_ZONE = "The console does not know this time zone. Open the page anew, and try again."


def submitted(request: HttpRequest) -> QueryDict:
    """For a list whose filter is posted when it holds text, and is otherwise in the URL."""
    return request.POST if request.method == "POST" else request.GET


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. Unlike `request.POST or None`, it binds the form to a post with no fields too."""
    return request.POST if request.method == "POST" else None


class ExactTextField(forms.Field):
    """Keeps text exactly: NUL, and leading and trailing space.

    A browser rewrites line endings and NUL. Set `original` to the text that was put in the field, and
    whatever the person left alone gets its bytes back.
    """

    widget = forms.Textarea

    def __init__(self, *, original: str = "", required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)
        self.original = original

    def to_python(self, value: str | None) -> str:
        return from_editor(self.original, value or "")

    def prepare_value(self, value: str | None) -> str:
        return to_editor(value or "")


class KeyField(forms.Field):
    """An id or a fixed word that the page itself supplied, made safe to look up in any database."""

    widget = forms.HiddenInput

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)

    def to_python(self, value: Any) -> Any:
        return _as_key(value)


class KeysField(KeyField):
    """Any number of them under one name, such as ticked rows."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [key for key in map(_as_key, value or ()) if key]


class ZoneField(KeyField):
    """The name of the time zone that a form's labels showed. A form that names none is in UTC."""

    def validate(self, value: str) -> None:
        if value and not time_zones.named(value):
            raise forms.ValidationError(_UNKNOWN_ZONE)

    @staticmethod
    def zone(name: str) -> ZoneInfo:
        return time_zones.named(name) or time_zones.UTC


def _as_key(value: str | None) -> str:
    return (value or "").replace("\0", "")[:_KEY_CHARS]


class OptionsForm(forms.Form):
    """For a page's filters, tabs and buttons, where a value that is not valid counts as not given."""

    @cached_property
    def options(self) -> dict[str, Any]:
        self.is_valid()
        return {
            name: self.cleaned_data.get(name, field.to_python(None)) for name, field in self.fields.items()
        }


class DaysForm(OptionsForm):
    """A filter by day. A date that cannot be read is refused, as ignoring it would widen the answer."""

    since = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    zone = ZoneField()

    def clean(self) -> None:
        if not self.cleaned_data.get("since") and not self.cleaned_data.get("until"):
            # Without a date the zone filters nothing.
            self.cleaned_data["zone"] = ""

    def period(self) -> tuple[datetime | None, datetime | None]:
        """The start of the day `since`, and the end of the day `until`."""
        since = self.options["since"]
        until = self.options["until"]
        # The calendar's first and last days have no start or end in some zones.
        if self.has_error("since") or self.has_error("until") or {since, until} & {date.min, date.max}:
            raise Invalid("Write dates as year-month-day, such as 2027-01-31.")
        if self.has_error("zone") and (since or until):
            raise Invalid(_UNKNOWN_ZONE)
        zone = ZoneField.zone(self.options["zone"])
        return _start_of(since, zone), _start_of(until, zone, days_later=1)


def _start_of(day: date | None, zone: ZoneInfo, *, days_later: int = 0) -> datetime | None:
    if day is None:
        return None
    return datetime.combine(day + timedelta(days=days_later), time(), zone).astimezone(time_zones.UTC)
