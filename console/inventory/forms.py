from django import forms

from console.cleanup.services import MAX_DAYS
from console.inventory.pruning import ANY
from console.models.findings import KINDS
from console.web.forms import KeyField, OptionsForm


class PresetForm(OptionsForm):
    kind = KeyField()


class PruneForm(forms.Form):
    kind = forms.ChoiceField(
        label="Memories that hold",
        choices=[("", "Choose a kind"), *KINDS.items(), (ANY, "Anything: every memory that is old enough")],
        help_text="The whole memory is deleted, not only what was found in it.",
    )
    older_than = forms.IntegerField(
        label="Unchanged for more than (days)",
        min_value=0,
        max_value=MAX_DAYS,
        help_text="Age means last written, not last used. An agent may read an old memory every day.",
    )
