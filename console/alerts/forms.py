from django import forms

from console.web.forms import OptionsForm


class SeenForm(OptionsForm):
    """When the page was shown."""

    up_to = forms.DateTimeField(required=False)
