"""Draws the redaction's three screens: choose versions, clean the current one, and preview."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from console.mirror import timelines
from console.models import Version
from console.redaction.choices import OWN_DELETION, Choices, Selection
from console.redaction.cleaning import Cleaning
from console.text.markup import Mark, source_html
from console.text.matching import for_pieces
from console.web import diffs
from console.web.access import Request
from console.web.errors import Problem
from console.web.memory_frame import Frame

_UNTICKED_SHOWN = 100


@dataclass(repr=False)
class Screens:
    request: Request
    frame: Frame
    start: Version
    whole_history: bool
    choices: Choices
    editor: dict[str, Any]
    reference: str
    delete: bool
    # Text that the person had typed over a version that is no longer the current one.
    lost_draft: str = ""

    def selection(self, cleaning: Cleaning | None = None) -> Selection:
        return Selection(self.frame.memory, self.start, self.choices, cleaning, self.whole_history)

    def choose(self, problem: Problem | None = None) -> HttpResponse:
        selection = self.selection()
        context = self._ticks(selection)
        text = self.start.content
        if text is not None and self.frame.may_show(self.start):
            marks = [Mark(*span) for span in for_pieces(selection.pieces).spans(text)]
            context["source"] = mark_safe(source_html(text, marks))
        return self._render("choose", problem, context)

    def clean(self, problem: Problem | None = None) -> HttpResponse:
        if self.frame.head is None:
            return self.choose(problem)
        return self._render("clean", problem, {})

    def preview(self, cleaning: Cleaning, problem: Problem | None = None) -> HttpResponse:
        selection = self.selection(cleaning)
        context = self._ticks(selection) | {
            "cleaning": cleaning,
            "own_deletion": OWN_DELETION,
            "still_held": selection.still_held(),
        }
        if not cleaning.delete:
            context["diff"] = diffs.diff(cleaning.head.content or "", cleaning.content)
        return self._render("preview", problem, context)

    def _ticks(self, selection: Selection) -> dict[str, Any]:
        """A row for each version that is ticked or was unticked, and for the newest of the others."""
        order = self.frame.order
        wanted = (selection.ticked | self.choices.spared) & selection.unredacted
        others = [key for key in order if key in selection.unredacted and key not in wanted]
        shown = self.frame.memory.versions.in_bulk([*wanted, *others[-_UNTICKED_SHOWN:]])
        entries = {entry.version.id: entry for entry in timelines.entries(list(shown.values()))}
        rows = [
            {"version": shown[key], "entry": entries[key], "number": number}
            for number, key in enumerate(order, start=1)
            if key in entries
        ]
        head = self.frame.head
        return {
            "selection": selection,
            "rows": rows[::-1],
            "not_shown": len(selection.unredacted) - len(rows),
            "head_ticked": head is not None and head.id in selection.ticked,
        }

    def _render(self, screen: str, problem: Problem | None, context: dict[str, Any]) -> HttpResponse:
        context |= {
            "screen": screen,
            "version": self.start,
            "number": self.frame.number(self.start.id),
            "problem": problem,
            "choices": self.choices,
            "editor": self.editor,
            "reference": self.reference,
            "delete": self.delete,
            "lost_draft": self.lost_draft,
        }
        context = self.frame.context(around=self.start.id) | context
        return render(self.request, f"redaction/{screen}.html", context)
