"""The form that places a hold."""

import re

from django import forms

from console.plans.draft import REFERENCE_CHARS
from console.web.forms import KeyField, KeysField, OptionsForm

_MEMORY_ID = re.compile(r"(?<![A-Za-z0-9_])mem_[A-Za-z0-9_-]{1,96}")


class PrefillForm(OptionsForm):
    """What a link from a store, a memory or a hold has already chosen."""

    store = KeysField()
    memory = KeyField()
    hold = KeyField()


class HoldForm(forms.Form):
    reference = forms.CharField(
        max_length=REFERENCE_CHARS,
        help_text="A matter or ticket number. It is kept for good and everyone sees it, so name no person.",
    )
    store = KeysField()
    memories = forms.CharField(
        label="Single memories",
        required=False,
        widget=forms.Textarea(attrs={"rows": 3, "spellcheck": "false"}),
        help_text="Links or ids, one a line. A hold on a store already covers all that is in it.",
    )

    def clean_memories(self) -> list[str]:
        ids = []
        for number, line in enumerate(self.cleaned_data["memories"].splitlines(), start=1):
            found = _MEMORY_ID.findall(line)
            if line.strip() and not found:
                raise forms.ValidationError(f"Line {number} is neither a link to a memory nor a memory's id.")
            ids += found
        return ids
