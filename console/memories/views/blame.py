"""The Blame tab of a memory or a version."""

from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import get_template
from django.utils.safestring import mark_safe

from console.api.errors import ApiError
from console.api.limits import PAGE_SIZE
from console.findings import services as findings
from console.findings.services import Highlights
from console.mirror import blame, timelines
from console.models import Role, Version
from console.text.markup import source_html
from console.thread_pool import batches
from console.web import memory_frame
from console.web.access import Request, part_of, requires, viewed
from console.web.errors import Problem
from console.web.memory_frame import Frame


def recent_ids(memory_id: str) -> list[str]:
    """The versions that a page's one listing checks anyway."""
    newest = Version.objects.filter(memory_id=memory_id).order_by("-created_at")
    return list(newest.values_list("id", flat=True)[:PAGE_SIZE])


def context(frame: Frame, found: Highlights, *, confirmed: bool = False) -> dict[str, Any]:
    """A long history is neither read nor checked before the text shows: the page then asks for `authors`."""
    version = found.version
    waiting = len(frame.order) > PAGE_SIZE and not confirmed and not frame.stale
    gutter = None if waiting or frame.stale else _gutter(frame, version)
    body = mark_safe(source_html(version.content or "", found.marks, gutter))
    return {"body": body, "blame_waiting": version if waiting else None, "blame_stale": frame.stale}


def _gutter(frame: Frame, version: Version) -> list[str]:
    """For each line its origin's label, or nothing if the line above has the same origin."""
    order = frame.order[: frame.number(version.id)]
    origins = blame.origins(frame.memory, order)
    places = {order[origin]: origin for origin in origins if origin is not None}
    named = [found for some in batches(places) for found in frame.memory.versions.filter(id__in=some)]
    template = get_template("memories/gutter.html")
    labels: dict[int | None, str] = {}
    for entry in timelines.entries(named):
        place = places[entry.version.id]
        labels[place] = template.render({"entry": entry, "number": place + 1})
    unknown = template.render({})
    gutter = []
    for origin, lines in groupby(origins):
        gutter.append(labels.get(origin, unknown))
        gutter += [""] * (len(list(lines)) - 1)
    return gutter


@requires(Role.VIEWER)
@part_of("version", "store_id", "memory_id", "version_id")
def authors(request: Request, store_id: str, memory_id: str, version_id: str) -> HttpResponse:
    frame = memory_frame.load(store_id, memory_id, ask=False)
    try:
        blame.confirm(frame.memory, version_id)
        frame = memory_frame.load(store_id, memory_id, ask=False)
    except ApiError as error:
        frame.stale = Problem.of(error)
    version = frame.version(version_id)
    viewed(request, store_id=store_id, memory_id=memory_id, version_id=version_id)
    body = {}
    if frame.may_show(version) and version.content is not None:
        body = context(frame, findings.highlights_of(version, frame.order), confirmed=True)
    return render(request, "memories/body.html", body | {"blame_stale": frame.stale})
