"""Redacting within one memory: choose versions, clean the current one if it is among them, confirm.

Every screen posts its whole state, so nothing sensitive is stored between them.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe

from console.mirror import timelines
from console.models import Role, Version
from console.plans.draft import Invalid
from console.redaction import planners
from console.redaction.planners import OWN_DELETION, Cleaning
from console.text.endings import to_editor
from console.text.markup import Mark, source_html
from console.text.matching import for_pieces
from console.web import diffs, editor, inputs, memory_frame
from console.web.access import Request, requires, viewed
from console.web.changes import attempt
from console.web.errors import Problem
from console.web.memory_frame import Frame

_UNTICKED_SHOWN = 100
_MOST_PIECES = 200
_RETICKED = "The memory changed meanwhile, so check the ticks again."
_CHANGED = "The memory changed meanwhile, so nothing was written or redacted. Its new text is below."


@requires(Role.COMPLIANCE, "GET POST")
def redact(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    frame = memory_frame.load(store_id, memory_id, version_id)
    flow = _Flow(request, frame, frame.version(version_id))
    if request.method == "GET":
        viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
        return flow.clean() if flow.start == frame.head else flow.choose()
    return flow.respond()


def _lines(typed: str) -> list[str]:
    return list(dict.fromkeys(line.strip() for line in typed.splitlines() if line.strip()))[:_MOST_PIECES]


@dataclass
class _Flow:
    request: Request
    frame: Frame
    start: Version

    def respond(self) -> HttpResponse:
        post = self.request.POST
        do, screen = post.get("do"), post.get("screen")
        head = self.frame.head
        moved = (head.id if head else "") != post.get("seen_head")
        if screen == "choose":
            # The ticks count only for the very selection and history that they were shown for.
            if moved:
                return self.choose(Problem(_RETICKED))
            if do == "find" or self.selected != _lines(post.get("ticked_for", "")):
                return self.choose()
            if head and head.id in self.ticked:
                return self.clean()
            return self.apply(None) if do == "redact" else self.choose(keep=True)
        if moved or head is None or head.content is None:
            return self.changed()
        if do == "back":
            return self.clean()
        if do == "diff":
            return render(
                self.request,
                "parts/diff.html",
                {"diff": diffs.diff(head.content, self.editor["exact"])},
            )
        cleaning = Cleaning(head, self.editor["exact"], self.editor["path"], delete="delete" in post)
        try:
            cleaning.step()
        except Invalid as error:
            return self.clean(Problem.of(error))
        return self.apply(cleaning) if do == "redact" and screen == "preview" else self.preview(cleaning)

    @cached_property
    def selected(self) -> list[str]:
        return _lines(self.request.POST.get("selected", ""))

    @cached_property
    def ticked(self) -> set[str]:
        return set(self.request.POST.getlist("version"))

    @cached_property
    def chosen(self) -> set[str]:
        """The ticks from the first screen, which the later ones carry along."""
        post = self.request.POST
        return self.ticked if post.get("screen") == "choose" else set(post.getlist("chosen"))

    @cached_property
    def editor(self) -> dict[str, Any]:
        head = self.frame.head
        return editor.fields(self.request, (head and head.content) or "", (head and head.path) or "")

    def choose(self, problem: Problem | None = None, *, keep: bool = False) -> HttpResponse:
        start, versions = self.start, self.frame.memory.versions
        if "all" in self.request.GET:
            same = versions.all()
        else:
            same = versions.filter(sha=start.sha) if start.sha else versions.filter(id=start.id)
        context = self._ticks(set(same.values_list("id", flat=True)), self.selected, keep=keep)
        if start.content is not None and self.frame.may_show(start):
            context["source"] = mark_safe(
                source_html(start.content, self._marks(start.content, self.selected))
            )
        return self._render("choose", problem, context)

    def clean(self, problem: Problem | None = None, **context: Any) -> HttpResponse:
        if self.frame.head is None:
            return self.choose(problem)
        return self._render("clean", problem, {"editor": self.editor, **context})

    def changed(self) -> HttpResponse:
        head = self.frame.head
        fresh = editor.fields(self.request, "", "") | {"unsaved": False}
        if head:
            fresh |= {"content": to_editor(head.content or ""), "path": head.path}
        return self.clean(Problem(_CHANGED), editor=fresh, draft=self.request.POST.get("content"))

    def preview(self, cleaning: Cleaning, problem: Problem | None = None) -> HttpResponse:
        pieces = self._pieces(cleaning)
        found = set(planners.holders(self.frame.memory, self.selected))
        fixed = {cleaning.head.id, *(self.chosen - found), *(self.chosen & {self.start.id})}
        if cleaning.delete and not pieces:
            fixed |= set(self.frame.order)
        context = self._ticks(fixed, pieces, keep=problem is not None, spared=found - self.chosen)
        context |= {"editor": self.editor, "cleaning": cleaning, "own_deletion": OWN_DELETION}
        if cleaning.delete:
            context["path_ticked"] = not pieces or for_pieces(pieces).matches(cleaning.head.path or "")
        else:
            context["diff"] = diffs.diff(cleaning.head.content or "", cleaning.content)
            context["still_held"] = [
                p for p in pieces if for_pieces([p]).matches(cleaning.content, cleaning.path)
            ]
        return self._render("preview", problem, context)

    def apply(self, cleaning: Cleaning | None) -> HttpResponse:
        memory, post = self.frame.memory, self.request.POST
        pieces = self.selected
        if cleaning:
            pieces = [p for i, p in enumerate(self._pieces(cleaning)) if str(i) in post.getlist("piece")]
        options: dict[str, Any] = {
            "cleaning": cleaning,
            "pieces": pieces,
            "reference": post.get("reference", ""),
        }
        result, problem = attempt(
            self.request, lambda: planners.plan(memory, version_ids=self.ticked, **options)
        )
        if result is None or (cleaning and result.first_problem == result.first):
            return self.preview(cleaning, problem) if cleaning else self.choose(problem, keep=True)
        if not result.complete:
            return redirect(result.plan)
        count = result.total - bool(cleaning)
        messages.success(self.request, f"Redacted {count:,} version{'s' * (count != 1)}.")
        if left := len(planners.holders(memory, pieces)):
            messages.warning(
                self.request, f"Versions of this memory that still hold some of that text: {left:,}."
            )
        return redirect(memory)

    def _pieces(self, cleaning: Cleaning) -> list[str]:
        return list(dict.fromkeys([*self.selected, *cleaning.removed()]))

    def _marks(self, text: str, pieces: list[str]) -> list[Mark]:
        return [Mark(*span) for span in for_pieces(pieces).spans(text)] if pieces else []

    def _ticks(
        self, fixed: set[str], pieces: list[str], *, keep: bool, spared: Collection[str] = ()
    ) -> dict[str, Any]:
        """`keep` leaves the ticks as the person set them, and `spared` were unticked on an earlier screen."""
        memory, order = self.frame.memory, self.frame.order
        holders = planners.holders(memory, pieces)
        ticked = self.ticked if keep else fixed | set(holders).difference(spared)
        unredacted = set(memory.versions.filter(redacted_at=None).values_list("id", flat=True))
        others = [key for key in order if key in unredacted and key not in ticked][-_UNTICKED_SHOWN:]
        shown = memory.versions.in_bulk(list((ticked | set(others)) & unredacted))
        entries = {entry.version.id: entry for entry in timelines.entries(list(shown.values()))}
        rows = [
            {
                "entry": entries[key],
                "number": number,
                "ticked": key in ticked,
                "fixed": key in fixed or key in spared,
                "pieces": " ".join(map(str, holders.get(key, ()))),
            }
            for number, key in reversed(list(enumerate(order, 1)))
            if key in entries
        ]
        unticked = (
            set(map(str, range(len(pieces)))) - set(self.request.POST.getlist("piece")) if keep else set()
        )
        return {
            "rows": rows,
            "pieces": [(piece, str(index) not in unticked) for index, piece in enumerate(pieces)],
            "ticked_count": sum(bool(row["ticked"]) for row in rows),
            "head_ticked": bool(self.frame.head and self.frame.head.id in ticked),
            "not_shown": len(unredacted) - len(rows),
        }

    def _render(self, screen: str, problem: Problem | None, context: dict[str, Any]) -> HttpResponse:
        context |= {
            "version": self.start,
            "number": self.frame.number(self.start.id),
            "problem": problem,
            "chosen": self.chosen,
            "selected": "\n".join(self.selected),
            "reference": inputs.key(self.request.POST, "reference"),
        }
        template = f"redaction/{screen}.html"
        partial = "#ticks" if self.request.htmx and screen == "choose" else ""
        return render(self.request, template + partial, self.frame.context(around=self.start.id) | context)
