"""The fields and forms that features share."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from console.plans.draft import Invalid
from console.text.endings import from_editor, to_editor

_KEY_CHARS = 100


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

    def period(self) -> tuple[datetime | None, datetime | None]:
        """The start of the day `since`, and the end of the day `until`."""
        if self.has_error("since") or self.has_error("until") or self.options["until"] == date.max:
            raise Invalid("Write dates as year-month-day, such as 2027-01-31.")
        return _start_of(self.options["since"]), _start_of(self.options["until"], days_later=1)


def _start_of(day: date | None, *, days_later: int = 0) -> datetime | None:
    if day is None:
        return None
    return timezone.make_aware(datetime.combine(day + timedelta(days=days_later), time()))
