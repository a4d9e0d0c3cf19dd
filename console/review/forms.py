"""What the inbox's filter and buttons send."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from console.models import Change
from console.review import inbox
from console.review.inbox import PAGE_SIZE, Filter
from console.web.forms import DaysForm, KeyField, KeysField, OptionsForm

_IN_URL = ("store", "author", "reason", "memory")
_HIGHEST_ID = 2**63 - 1


class TypedField(forms.Field):
    """A few words to filter by. They are text, so they are only ever posted."""

    def to_python(self, value: Any) -> str:
        return str(value or "").replace("\0", " ").strip()


class InboxForm(OptionsForm):
    typed = TypedField(required=False)
    store = KeyField()
    author = KeyField()
    reason = KeyField()
    memory = KeyField()
    # Where the flagged changes, and the rest, go on.
    after = KeyField()
    rest_after = KeyField()

    @property
    def filters(self) -> QueryDict:
        """The filters that are in use, as they go in a URL."""
        query = QueryDict(mutable=True)
        query.update({name: self.options[name] for name in _IN_URL if self.options[name]})
        return query

    @property
    def filter(self) -> Filter:
        return Filter(**{name: self.options[name] for name in ("typed", *_IN_URL)})


class BundleForm(InboxForm):
    """Names one group, plan or dream. Without one, it is everything else but the groups that were shown."""

    bundle = KeyField()
    shown_apart = KeysField()

    def changes(self) -> QuerySet[Change]:
        if self.options["bundle"]:
            return inbox.in_bundle(self.filter, self.options["bundle"])
        return inbox.everything_else(self.filter.changes(), self.options["shown_apart"])


class AcceptAllForm(BundleForm):
    up_to = forms.IntegerField(min_value=1, max_value=_HIGHEST_ID)
    counted = forms.IntegerField(min_value=1)


class UndoForm(forms.Form):
    acceptance = KeyField(required=True)


class ExportForm(DaysForm):
    store = KeyField()
    author = KeyField()


class DecisionForm(forms.Form):
    """One row's button. Its fields carry the memory's id."""

    do = forms.ChoiceField(choices=[(name, name) for name in ("accept", "roll_back", "reopen")])
    # The two ends of the diff that the person saw.
    shown = KeyField()
    against = KeyField()

    def __init__(self, data: Any, *, memory_id: str) -> None:
        super().__init__(data)
        self._memory_id = memory_id

    def add_prefix(self, field_name: str) -> str:
        if field_name == "do":
            return field_name
        return f"{field_name}-{self._memory_id}"


class SelectionForm(forms.Form):
    """The ticked rows. `cleaned_data["shown"]` has the state that each showed, by memory id."""

    memory = KeysField(required=True, error_messages={"required": "Tick the memories to accept first."})

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data.get("memory", [])
        if len(chosen) > PAGE_SIZE:
            raise forms.ValidationError(f"Accept at most {PAGE_SIZE} memories at a time.")
        state = KeyField()
        return {"shown": {key: state.clean(self.data.get(f"shown-{key}")) for key in chosen}}
