"""What the session and dream pages take in."""

from django import forms
from django.http import QueryDict

from console.api import limits
from console.api.records import Attachment
from console.models import Store
from console.web.editor import VerbatimField
from console.web.forms import ExactTextField, KeyField, KeysField, OptionsForm

DEFAULT_MODEL = "claude-sonnet-5-5"


class SessionListForm(OptionsForm):
    status = KeyField()
    agent = KeyField()
    wrote = forms.BooleanField(required=False)


class ReadOnForm(OptionsForm):
    # The sessions that were started after this time have been read.
    until = forms.DateTimeField(required=False)


class StoreForm(OptionsForm):
    store = KeyField()


class AttachForm(OptionsForm):
    """Has an `access-ID` and an `instructions-ID` field for each store."""

    do = KeyField()
    agent = KeyField()
    environment = KeyField()
    title = VerbatimField()
    # The agent that the page said cannot reach stores.
    warned = KeyField()
    attached = KeysField()
    store = KeyField()
    remove = KeyField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.store_ids = self._wanted_stores()
        for store_id in self.store_ids:
            self.fields[f"access-{store_id}"] = KeyField()
            self.fields[f"instructions-{store_id}"] = ExactTextField()

    def attachments(self) -> list[Attachment]:
        return [self._attachment(store_id) for store_id in self.store_ids]

    def _attachment(self, store_id: str) -> Attachment:
        writable = self.options[f"access-{store_id}"] == "read_write"
        return Attachment(
            store_id=store_id,
            access="read_write" if writable else "read_only",
            mount_path="",
            instructions=self.options[f"instructions-{store_id}"].strip(),
        )

    def _wanted_stores(self) -> list[str]:
        """The form's stores, with the one just picked and without the one just removed."""
        attached = self.fields["attached"].clean(self["attached"].data)
        picked = self.fields["store"].clean(self["store"].data)
        wanted = dict.fromkeys([*attached[: 2 * limits.SESSION_STORES], picked])
        wanted.pop(self["remove"].data, None)
        known = Store.objects.in_bulk(list(wanted))
        return [store_id for store_id in wanted if store_id in known]


class DreamForm(OptionsForm):
    session = KeysField()
    # Ids of sessions that the page does not list.
    more = ExactTextField()
    model = VerbatimField(initial=DEFAULT_MODEL)
    instructions = ExactTextField()

    def session_ids(self) -> list[str]:
        return [*self.options["session"], *self.options["more"].replace(",", " ").split()]
