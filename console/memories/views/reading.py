"""Reading a memory and its versions."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe

from console.findings import services as findings
from console.memories.views import blame
from console.mirror import timelines
from console.models import Memory, Role, Version
from console.plans.draft import Invalid
from console.review import services as review
from console.text import markdown
from console.text.markup import source_html
from console.web import diffs, inputs, memory_frame
from console.web.access import Request, requires, viewed
from console.web.memory_frame import Frame

_MARKDOWN = (".md", ".markdown", ".mdx")
_TEXT_TABS = ("preview", "source", "blame")


def _load(request: Request, store_id: str, memory_id: str, *shown: str) -> Frame:
    blamed = blame.recent_ids(memory_id) if request.GET.get("tab") == "blame" else []
    return memory_frame.load(store_id, memory_id, *shown, *blamed)


def _body(frame: Frame, version: Version, tab: str) -> dict[str, Any]:
    content = version.content
    if content is None:
        return {}
    found = findings.highlights_of(version, frame.order)
    context = {"found": found, "empty": not content}
    if tab == "blame":
        return context | blame.context(frame, found)
    if tab == "preview":
        rendered = markdown.render(content)
        return context | {"body": mark_safe(rendered.html), "hid_markup": rendered.hid_markup}
    return context | {"body": mark_safe(source_html(content, found.marks))}


@requires(Role.VIEWER)
def memory(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    frame = _load(request, store_id, memory_id)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=frame.memory.head_id or "")
    context = frame.context()
    if frame.head is None:
        holders = timelines.ordered(frame.memory).filter(sha__isnull=False)
        last = holders.last()
        context |= {
            "holders": holders.count(),
            "last": last,
            "undelete": last and last.id == frame.memory.head_id,
        }
        context["any_left"] = last or timelines.ordered(frame.memory).filter(redacted_at=None).last()
        return render(request, "memories/deleted.html", context)
    default = "preview" if frame.memory.name.lower().endswith(_MARKDOWN) else "source"
    tab = tab if (tab := request.GET.get("tab")) in _TEXT_TABS else default
    context |= {"tab": tab, "unreviewed": review.is_unreviewed(memory_id)}
    return render(request, "memories/memory.html", context | _body(frame, frame.head, tab))


@requires(Role.VIEWER)
def version(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    """One version: its changes since another (by default the one before it), its source or its preview."""
    frame = memory_frame.load(store_id, memory_id, ask=not Version.objects.filter(id=version_id).exists())
    against_id = inputs.key(request.GET, "against") or timelines.before(frame.version(version_id))
    frame = _load(request, store_id, memory_id, version_id, against_id)
    shown = frame.version(version_id)
    against = frame.version(against_id) if against_id in frame.order else None
    tab = tab if (tab := request.GET.get("tab")) in _TEXT_TABS else "changes"
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
    context = frame.context(around=version_id) | {
        "version": shown,
        "entry": timelines.entries([shown])[0],
        "number": (number := frame.number(version_id)),
        "against": against,
        "heading": f"Version {frame.number(against_id)} → {number}" if against else "First version",
        "tab": tab,
        "split": (split := request.GET.get("layout") == "split"),
    }
    if tab != "changes":
        context |= _body(frame, shown, tab) if frame.may_show(shown) else {}
    elif not frame.stale and not shown.redacted_at:
        old = against.content if against else None
        if old is None and shown.operation != "created" and not (against and against.operation == "deleted"):
            context |= {"nothing_to_compare": True, **_body(frame, shown, "source")}
        else:
            context["found"] = found = findings.highlights_of(shown, frame.order)
            context["diff"] = diffs.diff(
                old or "", shown.content or "", marks=found.marks, side_by_side=split
            )
    return render(request, "memories/version.html", context)


@requires(Role.VIEWER)
def compare(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    """Turns two version numbers, which shift as history expires, into a permalink."""
    order = timelines.ids(get_object_or_404(Memory, id=memory_id, store_id=store_id))
    old, new = (inputs.whole_number(request.GET, name) for name in ("from", "to"))
    if not (0 < old <= len(order) and 0 < new <= len(order)):
        raise Invalid(f"Choose two versions between 1 and {len(order):,}.")
    return redirect(
        reverse("version", args=[store_id, memory_id, order[new - 1]], query={"against": order[old - 1]})
    )


@requires(Role.VIEWER)
def timeline(request: Request, store_id: str, memory_id: str) -> HttpResponse:
    found = get_object_or_404(Memory.objects.select_related("store"), id=memory_id, store_id=store_id)
    order = timelines.ids(found)
    context = memory_frame.timeline(found, order, min(len(order), inputs.whole_number(request.GET, "end")))
    return render(
        request, "memories/timeline.html#entries", context | {"memory": found, "store": found.store}
    )
