"""The audit log's filters."""

from django import forms
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from console.audit import entries
from console.audit.queries import Filter
from console.models import AuditEvent
from console.web.forms import DaysForm, KeyField

# The actions that each "All ..." option stands for.
GROUPS = {f"all-{slugify(kind)}": list(verbs) for kind, verbs in entries.KINDS.items()}
_ROW_ID_DIGITS = 9


class FilterForm(DaysForm):
    """A reference or a system user's name stays out of URLs: the id of a row that has it stands in."""

    person = KeyField()
    action = KeyField()
    store = KeyField()
    memory = KeyField()
    reference = KeyField()
    before = KeyField()

    def row(self, name: str) -> AuditEvent | None:
        row_id = self.options[name]
        if not row_id:
            return None
        if not row_id.isdecimal() or len(row_id) > _ROW_ID_DIGITS:
            raise Http404
        return get_object_or_404(AuditEvent, pk=int(row_id))

    def filter(self) -> Filter:
        since, until = self.period()
        return Filter(
            actor=self._actor(),
            actions=self._actions(),
            store_id=self.options["store"],
            memory_id=self.options["memory"],
            reference=getattr(self.row("reference"), "reference", ""),
            since=since,
            until=until,
        )

    def _actor(self) -> str:
        person: str = self.options["person"]
        if person.isdecimal():
            return getattr(self.row("person"), "actor", "")
        return person

    def _actions(self) -> list[str]:
        action = self.options["action"]
        if not action:
            return []
        return GROUPS.get(action, [action])


class TypedFilterForm(FilterForm):
    """The filters as the page posts them, with the reference as it was typed."""

    def query(self) -> dict[str, str] | None:
        """The same filters for a URL. None if no row has the reference."""
        self.period()
        query = {name: str(value) for name, value in self.options.items() if value}
        reference = query.pop("reference", "").strip()
        if reference:
            row = AuditEvent.objects.filter(reference=reference).order_by("at").first()
            if row is None:
                return None
            query["reference"] = str(row.id)
        return query


class ExportForm(FilterForm):
    format = forms.ChoiceField(choices=[("csv", "CSV"), ("jsonl", "JSON lines")])
