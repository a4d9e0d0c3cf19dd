from datetime import datetime

from django import forms

from console.plans.draft import Invalid
from console.undo import restore


class RestoreForm(forms.Form):
    to = forms.CharField(max_length=100, error_messages={"required": "Give the time to go back to."})

    def clean_to(self) -> datetime:
        try:
            return restore.valid_time(self.cleaned_data["to"], in_utc=True)
        except Invalid as error:
            raise forms.ValidationError(str(error)) from error
