"""The forms of every case, and of a case about text."""

from typing import Any

from django import forms
from django.http import QueryDict

from console.erasure.terms.choices import Seen
from console.models import Erasure, Store
from console.web.editor import VerbatimField
from console.web.forms import KeyField, KeysField, OptionsForm

_CHOICE = "choice-"


class StartForm(OptionsForm):
    """Which form to show, and what another page has filled in."""

    do = KeyField()
    type = forms.ChoiceField(required=False, choices=Erasure.Type.choices)
    follows = KeyField()
    reference = VerbatimField()
    terms = VerbatimField()
    store = KeysField()

    def earlier(self) -> Erasure | None:
        return Erasure.objects.filter(id=self.options["follows"], state=Erasure.State.FINISHED).first()

    def has_unknown_store(self) -> bool:
        chosen = set(self.options["store"])
        return Store.objects.filter(id__in=chosen).count() < len(chosen)


class CaseForm(OptionsForm):
    """The buttons on a case's page."""

    do = KeyField()
    terms = VerbatimField()
    seen = KeyField()
    request_number = forms.IntegerField(required=False)


class ChoicesForm(OptionsForm):
    """One page of a preview of text."""

    do = KeyField()
    round = forms.IntegerField(required=False)
    elsewhere = KeyField()
    shown = KeysField()
    for_all = KeyField()
    page = forms.IntegerField(required=False, min_value=1)

    def __init__(self, data: QueryDict, **options: Any) -> None:
        super().__init__(data, **options)
        self.match_ids = _numbers([name.removeprefix(_CHOICE) for name in data if name.startswith(_CHOICE)])
        for match_id in self.match_ids:
            self.fields[f"{_CHOICE}{match_id}"] = KeyField()

    def choice_for(self, match_id: int) -> str:
        return str(self.options.get(f"{_CHOICE}{match_id}", ""))

    def seen(self) -> Seen:
        return Seen(
            round=self.options["round"],
            shown=set(_numbers(self.options["shown"])),
            choices={key: self.choice_for(key) for key in self.match_ids if self.choice_for(key)},
            elsewhere=self.options["elsewhere"],
        )


def _numbers(keys: list[str]) -> list[int]:
    return [int(key) for key in keys if key.isdecimal() and len(key) < 19]
