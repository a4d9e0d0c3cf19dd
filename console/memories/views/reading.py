"""Reading a memory and its versions."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe

from console.findings import services as findings
from console.links import services as links
from console.memories import services
from console.memories.forms import CompareForm, ReadingForm, TimelineForm
from console.memories.views import blame
from console.mirror import timelines
from console.models import Memory, Role, Version
from console.plans.draft import Invalid
from console.review import services as review
from console.text import markdown
from console.text.markup import source_html
from console.web import diffs, memory_frame
from console.web.access import Request, part_of, requires, viewed
from console.web.memory_frame import Frame

_MARKDOWN = (".md", ".markdown", ".mdx")


@requires(Role.VIEWER)
def memory(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    tab = ReadingForm(request.GET).options["tab"]
    frame = _load(store_id, memory_id, tab)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=frame.memory.head_id or "")
    if frame.head is None:
        return render(request, "memories/deleted.html", frame.context() | _what_is_left(frame.memory))
    if not tab:
        tab = "preview" if frame.memory.name.lower().endswith(_MARKDOWN) else "source"
    context = {"tab": tab, "unreviewed": review.is_unreviewed(memory_id), **_body(frame, frame.head, tab)}
    return render(request, "memories/memory.html", frame.context() | context)


def _what_is_left(deleted: Memory) -> dict[str, Any]:
    versions = timelines.ordered(deleted)
    holders = versions.filter(sha__isnull=False)
    last = holders.last()
    return {
        "holders": holders.count(),
        "last": last,
        "undelete": last and last.id == deleted.head_id,
        "any_left": last or versions.filter(redacted_at=None).last(),
        "successor": services.successors(deleted.store_id, [deleted]).get(deleted.id),
    }


@requires(Role.VIEWER)
def version(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    """One version: its changes since another (by default the one before it), its source or its preview."""
    options = ReadingForm(request.GET).options
    tab = options["tab"] or "changes"
    split = options["layout"] == "split"
    frame = memory_frame.load(store_id, memory_id, ask=not Version.objects.filter(id=version_id).exists())
    against_id = options["against"] or timelines.before(frame.version(version_id))
    frame = _load(store_id, memory_id, tab, version_id, against_id)
    shown = frame.version(version_id)
    against = frame.version(against_id) if against_id in frame.order else None
    number = frame.number(version_id)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
    context = frame.context(around=version_id) | {
        "version": shown,
        "entry": timelines.entries([shown])[0],
        "number": number,
        "against": against,
        "heading": f"Version {frame.number(against_id)} → {number}" if against else "First version",
        "tab": tab,
        "split": split,
    }
    if tab == "changes":
        context |= _changes(frame, shown, against, split=split)
    elif frame.may_show(shown):
        context |= _body(frame, shown, tab)
    return render(request, "memories/version.html", context)


def _load(store_id: str, memory_id: str, tab: str, *shown: str) -> Frame:
    blamed = blame.recent_ids(memory_id) if tab == "blame" else []
    return memory_frame.load(store_id, memory_id, *shown, *blamed)


def _changes(frame: Frame, shown: Version, against: Version | None, *, split: bool) -> dict[str, Any]:
    if frame.stale or shown.redacted_at:
        return {}
    old = against.content if against else None
    starts_empty = shown.operation == "created" or (against and against.operation == "deleted")
    if old is None and not starts_empty:
        return {"nothing_to_compare": True, **_body(frame, shown, "source")}
    found = findings.highlights_of(shown, frame.order)
    diff = diffs.diff(old or "", shown.content or "", marks=found.marks, side_by_side=split)
    return {"found": found, "diff": diff}


def _body(frame: Frame, version: Version, tab: str) -> dict[str, Any]:
    """What `memories/body.html` shows."""
    content = version.content
    if content is None:
        return {}
    found = findings.highlights_of(version, frame.order)
    context = {"found": found, "empty": not content}
    if tab == "blame":
        return context | blame.context(frame, found)
    if tab == "preview":
        rendered = markdown.render(content, links.urls_in(version))
        return context | {"body": mark_safe(rendered.html), "hid_markup": rendered.hid_markup}
    return context | {"body": mark_safe(source_html(content, found.marks))}


@requires(Role.VIEWER)
def compare(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    """Turns two version numbers, which shift as history expires, into a permalink."""
    order = memory_frame.load(store_id, memory_id, ask=not Memory.objects.filter(id=memory_id).exists()).order
    form = CompareForm(request.GET, count=len(order))
    if not form.is_valid():
        raise Invalid(f"Choose two versions between 1 and {len(order):,}.")
    old_id = order[form.cleaned_data["from"] - 1]
    new_id = order[form.cleaned_data["to"] - 1]
    return redirect(reverse("version", args=[store_id, memory_id, new_id], query={"against": old_id}))


@requires(Role.VIEWER)
@part_of("memory", "store_id", "memory_id")
def timeline(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    """Older entries, for the end of the timeline."""
    frame = memory_frame.load(store_id, memory_id, ask=False)
    end = min(len(frame.order), TimelineForm(request.GET).options["end"] or 0)
    context = {"memory": frame.memory, "store": frame.memory.store, **frame.timeline(end)}
    return render(request, "memories/timeline.html#entries", context)
