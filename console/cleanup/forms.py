from typing import Any

from django import forms

from console.api.limits import PATH_BYTES
from console.cleanup.choosing import EXACT, MAX_DAYS, NEAR
from console.cleanup.facts import MOVE, PRUNE
from console.web.forms import KeyField, OptionsForm


class AttentionForm(OptionsForm):
    show = KeyField()


class DuplicatesForm(OptionsForm):
    near = forms.BooleanField(required=False)


class PrunePresetForm(OptionsForm):
    """What a link from a health page fills in."""

    older_than = KeyField()
    duplicates = KeyField()


class PruneForm(forms.Form):
    folder = forms.CharField(
        label="In the folder",
        required=False,
        strip=False,
        max_length=PATH_BYTES,
        help_text="With its subfolders. A slash alone means every memory.",
        widget=forms.TextInput({"class": "mono", "spellcheck": "false", "list": "folders"}),
    )
    older_than = forms.IntegerField(
        label="Unchanged for more than (days)",
        required=False,
        min_value=0,
        max_value=MAX_DAYS,
        help_text="Age means last written, not last used. An agent may read an old memory every day.",
    )
    duplicates = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Duplicate or not"),
            (EXACT, "Only exact duplicates"),
            (NEAR, "Only exact and near duplicates"),
        ],
        help_text="One of each group always stays, and is read again before a copy is deleted.",
    )
    # The template lays these out itself.
    group = forms.CharField(required=False, max_length=100, widget=forms.HiddenInput)
    action = forms.ChoiceField(choices=[(PRUNE, "Delete"), (MOVE, "Move")], widget=forms.HiddenInput)
    to = forms.CharField(required=False, max_length=PATH_BYTES, widget=forms.HiddenInput)
    flatten = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, in_store: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not in_store:
            del self.fields["folder"]
