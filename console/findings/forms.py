from django import forms

from console.models import Verdict
from console.text.detectors import KINDS
from console.web.forms import KeyField, OptionsForm
from console.web.paging import PageForm


class FilterForm(PageForm):
    """Which part of the list is shown. A row's buttons carry it along, so that they can come back to it."""

    state = forms.ChoiceField(required=False, choices=Verdict.State.choices)
    kind = forms.ChoiceField(required=False, choices=list(KINDS.items()))
    store = KeyField()
    where = forms.ChoiceField(required=False, choices=[("current", "Only what agents can read now")])

    def query(self) -> dict[str, str | int]:
        """The options that were given, for a URL."""
        return {name: value for name, value in self.options.items() if value}


class ActionForm(OptionsForm):
    do = forms.ChoiceField(
        required=False, choices=[(name, name) for name in ("reveal", "dismiss", "flag", "reopen", "erase")]
    )
