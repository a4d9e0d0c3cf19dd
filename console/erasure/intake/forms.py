"""The forms of a list of requests."""

import hashlib
from typing import Any

from django import forms
from django.http import QueryDict

from console.erasure.intake import lists, tables
from console.erasure.intake.headings import Meaning
from console.erasure.intake.tables import Table
from console.erasure.intake.values import DateOrder
from console.plans.draft import Invalid
from console.web.editor import VerbatimField
from console.web.forms import KeyField, OptionsForm


class ListForm(OptionsForm):
    """The list goes back and forth in the page as text, so that the console never has to keep it."""

    do = KeyField()
    file = forms.FileField(required=False, allow_empty_file=True)
    text = VerbatimField()
    seen = KeyField()

    def content(self) -> tuple[str, list[str]]:
        """The list as text, and what of a file was not read."""
        upload = self.options["file"]
        if upload and self.options["text"].strip():
            raise Invalid("Choose a file or paste a list, not both.")
        if upload:
            return tables.text_of(upload.read(tables.MOST_BYTES + 1))
        if not self.options["text"].strip():
            raise Invalid("Choose a file, or paste a list.")
        return self.options["text"], []


class ColumnsForm(OptionsForm):
    """How each column is read. Choices made for other headings do not count."""

    headings = KeyField()
    date_order = forms.ChoiceField(
        label="Dates such as 03/04/2027", required=False, choices=[("", "Choose…"), *DateOrder.choices]
    )

    def __init__(self, data: QueryDict, *, table: Table) -> None:
        self._table = table
        guessed = lists.guess_meanings(table)
        self._names = [f"column-{index}" for index in range(len(guessed))]
        values: dict[str, Any] = dict(zip(self._names, guessed, strict=True))
        values["headings"] = hashlib.sha256(repr(table.headings).encode()).hexdigest()
        if data.get("headings") == values["headings"]:
            values |= data.dict()
        super().__init__(values)
        for index, name in enumerate(self._names):
            self.fields[name] = forms.ChoiceField(
                label=lists.column_name(table, index), choices=Meaning.choices
            )

    def meanings(self) -> list[Meaning]:
        return [Meaning(self.options[name] or Meaning.UNUSED) for name in self._names]

    def order(self) -> DateOrder | None:
        chosen = self.options["date_order"]
        return DateOrder(chosen) if chosen else None

    def columns(self) -> list[tuple[forms.BoundField, str]]:
        """The field of each column that has anything in it, and its first cell."""
        cells = {name: lists.column(self._table, index) for index, name in enumerate(self._names)}
        return [(self[name], found[0]) for name, found in cells.items() if found]
