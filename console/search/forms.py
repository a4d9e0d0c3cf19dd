"""The search box with its filters, and the place from which a further page starts."""

from datetime import datetime

from django import forms

from console.mirror.candidates import Position, Query
from console.web.forms import DaysForm, ExactTextField, KeyField, OptionsForm


class FiltersForm(DaysForm):
    history = forms.BooleanField(required=False)
    whole_words = forms.BooleanField(required=False)
    store = KeyField()
    author = KeyField()

    @property
    def filters(self) -> dict[str, str]:
        """As they were sent, to be saved or shown again."""
        return {name: KeyField().clean(self.data.get(name)) for name in FiltersForm.base_fields}

    def query(self, text: str) -> Query:
        since, before = self.period()
        store_id = self.options["store"]
        return Query(
            text,
            history=self.options["history"],
            whole_words=self.options["whole_words"],
            store_ids=(store_id,) if store_id else (),
            author=self.options["author"],
            since=since,
            before=before,
        )


class WordsForm(OptionsForm):
    """Only ever posted, as the words must not be in a URL."""

    q = ExactTextField()
    # The saved search that typing goes on changing.
    search = KeyField()


class PositionField(KeyField):
    def to_python(self, value: str | None) -> Position | None:
        time, _, version_id = super().to_python(value).partition("~")
        try:
            moment = datetime.fromisoformat(time)
        except ValueError:
            return None
        if moment.tzinfo is None:
            return None
        return moment, version_id


def position_token(position: Position | None) -> str:
    """What `PositionField` reads."""
    if position is None:
        return ""
    moment, version_id = position
    return f"{moment.isoformat()}~{version_id}"


class ContinuationForm(OptionsForm):
    after = PositionField()
    found = forms.IntegerField(required=False, min_value=0, max_value=10**6)
