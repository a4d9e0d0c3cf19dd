"""Opening requests from a list."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from console.erasure.intake import lists, opening, tables
from console.erasure.intake.forms import ColumnsForm, ListForm
from console.erasure.intake.lists import RequestList, Row
from console.erasure.intake.opening import Intake
from console.models import Erasure, Role
from console.plans.draft import Invalid
from console.web import navigation
from console.web.access import Request, requires
from console.web.errors import Problem

_ROWS_SHOWN = 100


@dataclass(frozen=True)
class KnownRow:
    row: Row
    case: Erasure
    has_other_identifiers: bool


@requires(Role.COMPLIANCE, "GET POST")
def intake(request: Request) -> HttpResponse:
    context: dict[str, Any] = {"most_rows": tables.MOST_ROWS}
    if request.method == "POST":
        try:
            if _read_or_open(request, context):
                return redirect("erasures")
        except Invalid as error:
            context["problem"] = Problem.of(error)
    template = "erasure/intake/check.html" if "columns" in context else "erasure/intake/choose.html"
    return render(request, template, context)


def _read_or_open(request: Request, context: dict[str, Any]) -> bool:
    """Fills the context as far as the list can be read. True if it was confirmed, and has been opened."""
    form = ListForm(request.POST, request.FILES)
    context["text"] = form.options["text"][: tables.MOST_BYTES]
    text, notes = form.content()
    context["text"] = text
    table = tables.parse(text)
    columns = ColumnsForm(request.POST, table=table)
    context["columns"] = columns
    found = lists.read(table, columns.meanings(), columns.order())
    sorted_rows = opening.prepare(found.rows, by=request.user.actor)
    problems = found.problems | sorted_rows.problems
    seen = _digest(found)
    if form.options["do"] == "open" and form.options["seen"] == seen:
        _report(
            request, opened=len(opening.open_new(sorted_rows)), listed=len(table.lines), problems=problems
        )
        navigation.recount()
        return True
    context |= _rows_context(found, sorted_rows)
    context |= {
        "seen": seen,
        "has_changed": form.options["do"] == "open",
        "notes": [*notes, *found.notes][:_ROWS_SHOWN],
        "problems": sorted(problems.items()),
        "asks_date_order": found.has_ambiguous_date or columns.order(),
    }
    return False


def _digest(found: RequestList) -> str:
    """Stands for the requests that the page shows, so that confirming opens only those."""
    rows = [
        (row.reference, row.type, row.person.identifiers(), row.received_on, row.due_on) for row in found.rows
    ]
    return hashlib.sha256(repr((rows, found.problems)).encode()).hexdigest()


def _rows_context(found: RequestList, sorted_rows: Intake) -> dict[str, Any]:
    new = [(row, sorted_rows.new[row.number]) for row in found.rows if row.number in sorted_rows.new]
    known = []
    for row in found.rows:
        if case := sorted_rows.known.get(row.number):
            known.append(KnownRow(row, case, opening.has_other_identifiers(row, case)))
    known.sort(key=lambda each: not each.has_other_identifiers)
    return {
        "new": new[:_ROWS_SHOWN],
        "new_count": len(new),
        "known": known[:_ROWS_SHOWN],
        "known_count": len(known),
    }


def _report(request: Request, *, opened: int, listed: int, problems: dict[int, str]) -> None:
    messages.success(request, f"Requests opened: {opened:,} of the list's {listed:,}.")
    if problems:
        numbers = ", ".join(map(str, sorted(problems)[:_ROWS_SHOWN]))
        more = " and more" if len(problems) > _ROWS_SHOWN else ""
        messages.warning(
            request, f"Rows that could not be used: {numbers}{more}. Correct them and add the list again."
        )
