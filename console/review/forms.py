"""What the inbox's filter and buttons send."""

from typing import Any

from django import forms

from console.review.inbox import PAGE_SIZE
from console.web.forms import KeyField, KeysField, OptionsForm


class InboxForm(OptionsForm):
    store = KeyField()
    author = KeyField()
    after = KeyField()

    @property
    def filters(self) -> dict[str, str]:
        """The filters that are in use, as they go in a URL."""
        return {name: self.options[name] for name in ("store", "author") if self.options[name]}


class DecisionForm(forms.Form):
    """One card's button. All cards share an HTML form, so their fields carry the memory's id."""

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
    """The ticked cards. `cleaned_data["shown"]` has the state that each showed, by memory id."""

    memory = KeysField(required=True, error_messages={"required": "Tick the memories to accept first."})

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data.get("memory", [])
        if len(chosen) > PAGE_SIZE:
            raise forms.ValidationError(f"Accept at most {PAGE_SIZE} memories at a time.")
        state = KeyField()
        return {"shown": {key: state.clean(self.data.get(f"shown-{key}")) for key in chosen}}
