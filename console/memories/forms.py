"""What a memory's pages take in, apart from the editor's text and path."""

from django import forms
from django.http import QueryDict

from console.memories.cautions import LEAVE, MEND
from console.web.editor import VerbatimField
from console.web.forms import KeyField, OptionsForm

TEXT_TABS = {"preview": "Preview", "source": "Source", "blame": "Blame"}


class SaveForm(OptionsForm):
    do = forms.ChoiceField(required=False, choices=[(do, do) for do in ("diff", "merge", "replace")])
    # The version that the draft started from, and the one that a conflict showed.
    base = KeyField()
    theirs = KeyField()
    keep_path = forms.ChoiceField(required=False, choices=[(side, side) for side in ("mine", "theirs")])


class CautionsForm(OptionsForm):
    """The answers to `memories/cautions.html`."""

    unparsed = forms.BooleanField(required=False)
    links = forms.ChoiceField(required=False, choices=[(answer, answer) for answer in (MEND, LEAVE)])
    # How many links the page said would break.
    seen_links = forms.IntegerField(required=False)


class FolderForm(OptionsForm):
    folder = KeyField()


class ConfirmForm(OptionsForm):
    """Confirms a deletion, a rollback or an undelete."""

    seen_head = KeyField()
    path = VerbatimField()


class ReadingForm(OptionsForm):
    tab = forms.ChoiceField(required=False, choices=TEXT_TABS)
    against = KeyField()
    layout = KeyField()


class TimelineForm(OptionsForm):
    end = forms.IntegerField(required=False, min_value=0)


class CompareForm(forms.Form):
    """Two version numbers, counted from the oldest."""

    def __init__(self, data: QueryDict, *, count: int) -> None:
        super().__init__(data)
        for name in ("from", "to"):
            self.fields[name] = forms.IntegerField(min_value=1, max_value=count)
