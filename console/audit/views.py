"""The audit log's page and its exports."""

import itertools
import json
from collections.abc import Iterator
from urllib.parse import urlencode

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from console import audit_log
from console.audit import entries, queries
from console.models import AuditEvent, Role, User
from console.plans.draft import Invalid
from console.text import spreadsheet
from console.web import inputs, store_picker
from console.web.access import Request, requires

_PAGE = 50
_KINDS = {f"all-{slugify(kind)}": list(verbs) for kind, verbs in entries.KINDS.items()}
_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}


def _row(request: Request, name: str) -> AuditEvent | None:
    """A reference or a system user's name stays out of URLs: the id of a row that has it stands in."""
    given = inputs.key(request.GET, name)
    return get_object_or_404(AuditEvent, pk=inputs.whole_number(request.GET, name)) if given else None


def _filter(request: Request) -> queries.Filter:
    person, action = inputs.key(request.GET, "person"), inputs.key(request.GET, "action")
    same_person = _row(request, "person") if person.isdecimal() else None
    same_reference = _row(request, "reference")
    return queries.Filter(
        same_person.actor if same_person else person,
        _KINDS.get(action, [action] if action else []),
        inputs.key(request.GET, "store"),
        same_reference.reference if same_reference else "",
        *inputs.days(request.GET),
    )


@requires(Role.COMPLIANCE, "GET POST")
def log(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _to_permalink(request)
    wanted = _filter(request)
    rows = queries.newest(wanted, before=_row(request, "before"), limit=_PAGE + 1)
    context: dict[str, object] = {
        "entries": entries.describe(rows[:_PAGE]),
        "older": rows[_PAGE - 1].id if len(rows) > _PAGE else None,
    }
    return _page(request, wanted.actor, wanted.reference, context)


def _to_permalink(request: Request) -> HttpResponse:
    query = {name: inputs.key(request.POST, name) for name in ("person", "action", "store", "since", "until")}
    if reference := inputs.key(request.POST, "reference").strip():
        row = AuditEvent.objects.filter(reference=reference).order_by("at").first()
        if row is None:
            return _page(request, query["person"], reference, {"unknown_reference": True})
        query["reference"] = str(row.id)
    chosen = urlencode({name: value for name, value in query.items() if value})
    return redirect(f"{reverse('audit')}?{chosen}".removesuffix("?"))


def _page(request: Request, actor: str, reference: str, context: dict[str, object]) -> HttpResponse:
    options = inputs.params(request)
    store_id = inputs.key(options, "store")
    picker = store_picker.picker([store_id])
    context |= {
        "options": options,
        "reference": reference,
        "people": _people(actor),
        "kinds": _kinds(),
        "picker": picker,
        "gone_store": "" if picker["chosen"] else store_id,
    }
    return render(request, "audit/log.html", context)


def _people(chosen: str) -> list[tuple[str, str, bool]]:
    """Each option's value and label, and whether it is chosen."""
    users = {user.actor: user.username for user in User.objects.only("username")}
    first_rows = queries.distinct("actor", prefix="system")
    found = [
        (str(first_rows.get(actor, actor)), name, chosen in (actor, str(first_rows.get(actor))))
        for actor, name in (users | entries.people(first_rows)).items()
    ]
    return sorted(found, key=lambda option: option[1].casefold())


def _kinds() -> dict[str, dict[str, str]]:
    kinds = {
        kind: {value: f"All {kind.lower()}", **verbs}
        for value, (kind, verbs) in zip(_KINDS, entries.KINDS.items(), strict=True)
    }
    rest = queries.distinct("action").keys() - set(itertools.chain(*_KINDS.values()))
    return kinds | ({"Other": {action: entries.verb(action) for action in sorted(rest)}} if rest else {})


@requires(Role.COMPLIANCE)
def export(request: Request) -> StreamingHttpResponse:
    wanted, kind = _filter(request), inputs.key(request.GET, "format")
    if kind not in _TYPES:
        raise Invalid("The format must be csv or jsonl.")
    audit_log.record(request.user.actor, "export_audit", detail=kind)
    records = queries.records(wanted)
    lines = _csv(records) if kind == "csv" else (f"{json.dumps(record)}\n".encode() for record in records)
    chunks = iter(lambda: b"".join(itertools.islice(lines, 500)), b"")
    name = f"audit-{timezone.now():%Y-%m-%d}.{kind}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(chunks, content_type=_TYPES[kind], headers=headers)


def _csv(records: Iterator[dict[str, object]]) -> Iterator[bytes]:
    columns = (*queries.COLUMNS[:2], "person", *queries.COLUMNS[2:])
    rows = ([record[column] or "" for column in columns] for record in records)
    return spreadsheet.lines(itertools.chain([columns], rows))
