import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from console.findings import queries
from console.models import Finding, Rule, Verdict
from console.models.findings import KINDS, Action
from console.web.forms import KeyField, KeysField, OptionsForm
from console.web.paging import PageForm

_LIST_MARK = re.compile(r"^[-*•]\s+")
_ACTIONS = [
    (Action.EXPECTED, "Expected: count it, but keep it out of every badge and queue"),
    (Action.REPORT, "Report: list it under Findings"),
    (Action.ALERT, "Alert: list it, and send an alert"),
    (Action.REMOVE, "Remove: erase it for good as it appears, without asking (needs an admin)"),
]


class FilterForm(PageForm):
    """Which part of the list is shown. A row's buttons carry it along, so that they can come back to it."""

    state = forms.ChoiceField(
        required=False, choices=[*Verdict.State.choices, (queries.EXPECTED, "Expected")]
    )
    kind = forms.ChoiceField(required=False, choices=list(KINDS.items()))
    store = KeyField()
    where = forms.ChoiceField(required=False, choices=[("current", "Only what agents can read now")])

    def query(self) -> dict[str, str | int]:
        """The options that were given, for a URL."""
        return {name: value for name, value in self.options.items() if value}

    def findings(self) -> QuerySet[Finding]:
        """Of every kind, as the list counts each."""
        options = self.options
        return queries.selected(
            state=options["state"], store_id=options["store"], current=bool(options["where"])
        )


class ActionForm(OptionsForm):
    do = forms.ChoiceField(
        required=False, choices=[(name, name) for name in ("reveal", "dismiss", "flag", "reopen", "erase")]
    )


class ManyForm(ActionForm):
    value = KeysField()
    # The `queries.stamp` of the whole list, as the person saw it.
    everything = KeyField()


class RuleActionForm(OptionsForm):
    do = KeyField()


def _text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "spellcheck": "false"})


class RuleForm(forms.Form):
    kind = forms.ChoiceField(label="Kind", choices=[("", "Choose a kind"), *KINDS.items()])
    words = forms.CharField(
        label="Words or phrases",
        help_text="One on each line. Case and accents do not count, and only whole words match.",
        required=False,
        max_length=110_000,
        widget=_text_area(4),
    )
    pattern = forms.CharField(
        label="Or a pattern",
        help_text=r"An RE2 regular expression, such as EMP-\d{6}. Begin it with (?i) to ignore case.",
        required=False,
        max_length=1000,
    )
    store_name = forms.CharField(
        label="Store name", help_text="Such as CRM *", required=False, max_length=255
    )
    store_metadata = forms.CharField(
        label="Store metadata",
        help_text="A key and its value, such as team=sales, or a key alone.",
        required=False,
        max_length=600,
    )
    path = forms.CharField(
        label="Path", help_text="A memory or a folder, such as /contacts/", required=False, max_length=1024
    )
    action = forms.TypedChoiceField(
        label="What to do", choices=_ACTIONS, coerce=int, initial=Action.REPORT, widget=forms.RadioSelect
    )
    sample = forms.CharField(
        label="Sample text",
        help_text="Optional, and not saved. The rule is also tried on the newest memories in its scope.",
        required=False,
        strip=False,
        max_length=100_000,
        widget=_text_area(3),
    )

    _SAVED = ("kind", "words", "pattern", "store_name", "store_metadata", "path", "action")

    def __init__(self, data: QueryDict | None, *, rule: Rule | None) -> None:
        initial: dict[str, Any] = {name: getattr(rule, name) for name in self._SAVED} if rule else {}
        super().__init__(data, initial=initial)
        self._id = (rule or Rule()).id

    def clean_words(self) -> str:
        """A list is often pasted with bullets, from a table, or with commas."""
        typed = self.cleaned_data["words"].replace("\ufeff", "")
        cells = re.split(r"[\r\n\t]", typed)
        if len(cells) == 1:
            cells = re.split(r"[,;]", typed)
        words = (" ".join(_LIST_MARK.sub("", cell.strip()).split()).strip(',;"“” ') for cell in cells)
        return "\n".join(dict.fromkeys(word for word in words if word))

    def clean_store_metadata(self) -> str:
        condition: str = self.cleaned_data["store_metadata"]
        if "=" not in condition:
            return re.sub(r"\s*:\s+", "=", condition, count=1)
        if condition.startswith("="):
            raise forms.ValidationError("Put the key before the equals sign.")
        return condition

    def clean_path(self) -> str:
        path: str = self.cleaned_data["path"]
        if path and not path.startswith(("/", "*")):
            path = f"/{path}"
        # These hold everywhere, and must not make the rule count as narrower.
        return path if path.strip("/*") else ""

    def clean_store_name(self) -> str:
        name: str = self.cleaned_data["store_name"]
        return name if name.strip("*") else ""

    def rule(self) -> Rule:
        return Rule(id=self._id, **{name: self.cleaned_data[name] for name in self._SAVED})
