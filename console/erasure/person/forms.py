"""The forms of a request about a person."""

from django import forms

from console.erasure.person import identifiers, memory_choices
from console.erasure.person.passages import Window
from console.text.people import Person
from console.web.editor import VerbatimField
from console.web.forms import KeyField, KeysField, OptionsForm

_DAY = "%Y-%m-%d"


def _lines(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "spellcheck": "false"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget, max_length=20_000)


def _day(label: str, help_text: str = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format=_DAY)
    return forms.DateField(
        label=label, help_text=help_text, required=False, widget=widget, input_formats=[_DAY]
    )


class RequestForm(forms.Form):
    reference = forms.CharField(
        max_length=100,
        help_text="A ticket number. It is kept for good, so it must not name the person.",
        widget=forms.TextInput({"autofocus": True}),
    )
    names = _lines("Names", "One a line, with any earlier name. Other ways to write them are found for you.")
    emails = _lines("E-mail addresses")
    phones = _lines("Phone numbers")
    ids = _lines("Customer numbers and other ids")
    addresses = _lines("Postal addresses", "One a line.")
    received_on = _day("Received")
    due_on = _day("Due", "A calendar month after it was received, if you leave it empty.")

    def person(self) -> Person:
        kinds = ("names", "emails", "phones", "ids", "addresses")
        return identifiers.from_fields(**{kind: self.cleaned_data[kind] for kind in kinds})


class AnswerForm(OptionsForm):
    """Whatever is pressed, ticked or chosen on a person's preview."""

    do = KeyField()
    yes = KeyField()
    no = KeyField()
    # The answers that this one replaces.
    withdraw = KeysField()
    listed = KeysField()
    ticked = KeysField()
    identifier = VerbatimField()
    memory = KeyField()
    choice = forms.ChoiceField(required=False, choices=[(key, key) for key in memory_choices.ALL])
    due_on = _day("Due")

    def answers(self) -> dict[str, bool]:
        pressed = {self.options["yes"]: True, self.options["no"]: False}
        return {key: value for key, value in pressed.items() if key}


class PassageForm(OptionsForm):
    """Where a passage is in its version, and where the match is."""

    first = forms.IntegerField(required=False, min_value=0)
    last = forms.IntegerField(required=False, min_value=0)
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)
    in_path = forms.BooleanField(required=False)

    def window(self) -> Window:
        first, last, start, end = (self.options[name] or 0 for name in ("first", "last", "start", "end"))
        return Window(first, last, start, end, self.options["in_path"])
