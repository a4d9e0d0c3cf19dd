"""What to replace, and the ticks on the preview."""

from django import forms

from console.replace.replacement import Replacement
from console.web.forms import ExactTextField, KeyField, KeysField, OptionsForm

_ONE_LINE = forms.TextInput(attrs={"class": "mono", "spellcheck": "false"})


class ReplaceForm(forms.Form):
    old = ExactTextField(label="Find", widget=_ONE_LINE, help_text="Exactly as written, spaces included.")
    new = ExactTextField(
        label="Replace with", widget=_ONE_LINE, help_text="Leave it empty to take the text out."
    )
    ignore_case = forms.BooleanField(label="Ignore upper and lower case", required=False)
    whole_words = forms.BooleanField(label="Whole words and numbers only", required=False)

    def replacement(self) -> Replacement:
        return Replacement(**self.cleaned_data)


class ChoicesForm(OptionsForm):
    do = KeyField()
    shown = KeysField()
    ticked = KeysField()
