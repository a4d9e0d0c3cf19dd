"""The redaction's screens all post this one form, so nothing sensitive is stored between them."""

import re
from typing import Any

from django import forms

from console.redaction.choices import Choices
from console.web.forms import ExactTextField, KeyField, KeysField, OptionsForm

MAX_SELECTED = 200


class LinesField(ExactTextField):
    """Its distinct lines, without blank ones."""

    def to_python(self, value: Any) -> Any:
        lines = (line.strip() for line in re.split(r"[\r\n]", super().to_python(value)))
        return list(dict.fromkeys(line for line in lines if line))


class StartForm(forms.Form):
    """`?all` starts with every version ticked."""

    def whole_history(self) -> bool:
        return "all" in self.data


class RedactionForm(OptionsForm):
    screen = KeyField()
    do = KeyField()
    seen_head = KeyField()
    reference = KeyField()
    delete = forms.BooleanField(required=False)

    # The person's choices so far.
    selected = LinesField()
    ignored = LinesField()
    added = LinesField()
    spared = LinesField()

    # The versions that are ticked, those that the console suggested, and the text it suggested them for.
    version = KeysField()
    suggested = LinesField()
    ticked_for = LinesField()

    # On the preview: every piece, the positions of the ticked ones, and the pieces as corrected.
    listed = LinesField()
    piece = KeysField()
    pieces = LinesField()

    @property
    def has_too_many_pieces(self) -> bool:
        return len(self.choices().selected) > MAX_SELECTED

    @property
    def ticks_are_stale(self) -> bool:
        """Whether the text to look for was changed after the ticks were worked out."""
        name = "selected" if self.options["screen"] == "choose" else "pieces"
        return bool(self.options[name] != self.options["ticked_for"])

    def choices(self) -> Choices:
        """The earlier choices, with those made on the screen that was posted."""
        options = self.options
        choices = Choices(
            options["selected"], options["ignored"], set(options["added"]), set(options["spared"])
        )
        if options["screen"] in ("choose", "preview"):
            self._apply_ticks(choices)
        if options["screen"] == "preview":
            self._apply_pieces(choices)
        return choices

    def _apply_ticks(self, choices: Choices) -> None:
        ticked = set(self.options["version"])
        suggested = set(self.options["suggested"])
        choices.added = (ticked - suggested) | (ticked & choices.added)
        choices.spared = (choices.spared | suggested) - ticked

    def _apply_pieces(self, choices: Choices) -> None:
        options = self.options
        positions = set(options["piece"])
        unticked = [
            piece for position, piece in enumerate(options["listed"]) if str(position) not in positions
        ]
        before = set(options["ticked_for"])
        after = set(options["pieces"])
        typed = [piece for piece in options["pieces"] if piece not in before]
        deleted = [piece for piece in options["ticked_for"] if piece not in after]
        choices.ignored = [piece for piece in dict.fromkeys(unticked + deleted) if piece not in typed]
        choices.selected = list(dict.fromkeys(choices.selected + typed))
