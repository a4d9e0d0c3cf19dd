"""What the store pages take in."""

import json
from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict

from console.api.limits import METADATA_PAIRS
from console.stores.comparison import KINDS
from console.stores.details import Details
from console.text.endings import from_editor, to_editor
from console.web.editor import VerbatimField
from console.web.forms import DaysForm, ExactTextField, KeyField, OptionsForm

OPERATIONS = {"created": "Created", "modified": "Edited", "deleted": "Deleted"}
SHOWN = {"active": "Active", "archived": "Archived"}
SORTS = {"written": "Last write", "name": "Name", "memories": "Memories", "created": "Newest"}

_BLANK_ROWS = 2


class _TextsField(forms.Field):
    """Any number of texts under one name, as they were typed."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[str]:
        return list(value or ())


class _DetailsField(forms.Field):
    """Details that the page carries along as JSON, in which a browser changes no byte."""

    widget = forms.HiddenInput

    def to_python(self, value: str | None) -> Details | None:
        if not value:
            return None
        try:
            details = Details(**json.loads(value))
            texts = [details.name, details.description, *details.metadata.values()]
            "".join(texts).encode()
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise forms.ValidationError("The form was damaged, so nothing was saved. Reload it.") from None
        return details

    def prepare_value(self, value: Any) -> Any:
        return json.dumps(asdict(value)) if isinstance(value, Details) else value


class DetailsForm(forms.Form):
    """Cleans to `mine`, in which what the person left alone keeps its exact bytes.

    The API has no precondition for stores and the console keeps no history of them, so the form carries
    `base`: the details that the person started from.
    """

    base = _DetailsField(required=False)
    name = VerbatimField()
    description = ExactTextField()
    key = _TextsField(required=False)
    value = _TextsField(required=False)

    def __init__(self, data: QueryDict | None, *, base: Details, shown: Details | None = None) -> None:
        shown = shown or base
        initial = {
            "base": base,
            "name": shown.name,
            "description": shown.description,
            "key": list(shown.metadata),
            "value": list(shown.metadata.values()),
        }
        super().__init__(data, initial=initial)

    def rows(self) -> list[tuple[str, str]]:
        """The metadata rows to show, with blank ones to fill in."""
        pairs = zip(self["key"].value() or (), self["value"].value() or (), strict=False)
        filled = [(to_editor(key), to_editor(value)) for key, value in pairs if key or value]
        return filled + [("", "")] * min(_BLANK_ROWS, METADATA_PAIRS - len(filled))

    def clean(self) -> None:
        if self.has_error("base"):
            return
        data = self.cleaned_data
        base = data["base"] or self.initial["base"]
        name = data["name"]
        if name != base.name:
            name = name.strip()
        description = from_editor(base.description, data["description"])
        data["base"] = base
        data["mine"] = Details(name, description, self._metadata(base.metadata))

    def _metadata(self, original: dict[str, str]) -> dict[str, str]:
        known = {to_editor(key): key for key in original}
        metadata: dict[str, str] = {}
        for typed_key, value in zip(self.cleaned_data["key"], self.cleaned_data["value"], strict=False):
            key = known.get(to_editor(typed_key), typed_key.strip())
            if key in metadata:
                raise forms.ValidationError("Two metadata rows have the same key.")
            if key or value.strip():
                metadata[key] = from_editor(original.get(key, ""), value)
        return metadata


class DeleteForm(OptionsForm):
    name = ExactTextField()


class StoreListForm(OptionsForm):
    show = forms.ChoiceField(required=False, choices=SHOWN)
    sort = forms.ChoiceField(required=False, choices=SORTS)


class ActivityForm(DaysForm):
    author = KeyField()
    operation = KeyField()


class BranchForm(OptionsForm):
    folder = KeyField()
    selected = KeyField()


class ComparisonForm(OptionsForm):
    show = forms.ChoiceField(required=False, choices=KINDS)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        # A Python keyword cannot be a class attribute.
        self.fields["with"] = KeyField()


class FilePairForm(OptionsForm):
    first = KeyField()
    second = KeyField()
