"""The form that says how long a watch lasts."""

from django import forms

from console.watch.lifetime import MOST_DAYS


class LengthForm(forms.Form):
    days = forms.IntegerField(min_value=1, max_value=MOST_DAYS)
