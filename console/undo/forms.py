"""The time to restore a store to."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from console.plans.draft import Invalid
from console.undo import restore
from console.web.forms import ZoneField


class RestoreForm(forms.Form):
    zone = ZoneField()
    to = forms.CharField(max_length=100, error_messages={"required": "Give the time to go back to."})

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.cleaned_data["time"] = restore.valid_time(self.cleaned_data["to"], self.shown_zone())
            except Invalid as error:
                self.add_error("to", str(error))
        return self.cleaned_data

    def shown_zone(self) -> ZoneInfo:
        """The zone that the label names: the one that was posted, or else the browser's."""
        if self.is_bound and "zone" in self.cleaned_data:
            return ZoneField.zone(self.cleaned_data["zone"])
        return ZoneInfo(timezone.get_current_timezone_name())

    def shown_time(self) -> str:
        """What goes back in the field. A button posts its time in UTC, which the label may not name."""
        if not self.is_bound or self.has_error("zone"):
            return ""
        time: datetime | None = self.cleaned_data.get("time")
        typed = str(self["to"].value() or "").strip()
        if time is None or datetime.fromisoformat(typed).tzinfo is None:
            return typed
        return time.astimezone(self.shown_zone()).replace(tzinfo=None).isoformat(timespec="seconds")
