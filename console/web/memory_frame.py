"""What all of a memory's pages share: the live check, the header and the timeline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from console.api.errors import ApiError
from console.mirror import live, timelines, tree
from console.models import Memory, Version
from console.web.access import open_store
from console.web.errors import Problem

TIMELINE_PAGE = 20


@dataclass
class Frame:
    memory: Memory
    # Set if the API could not be asked, so that only current text may show, and dated.
    stale: Problem | None

    @cached_property
    def order(self) -> list[str]:
        return timelines.ids(self.memory)

    @property
    def head(self) -> Version | None:
        return None if self.memory.deleted_at else self.memory.head

    def version(self, version_id: str) -> Version:
        return get_object_or_404(self.memory.versions.select_related("text", "store"), id=version_id)

    def number(self, version_id: str) -> int:
        return self.order.index(version_id) + 1 if version_id in self.order else 0

    def may_show(self, version: Version) -> bool:
        return not self.stale or version == self.head

    def context(self, *, around: str = "") -> dict[str, Any]:
        """The timeline starts with the newest version, or just above `around` if that is far back."""
        number, end = self.number(around), len(self.order)
        if number and end - number >= TIMELINE_PAGE:
            end = number + 2
        return {
            "memory": self.memory,
            "store": self.memory.store,
            "head": self.head,
            "stale": self.stale,
            "folders": tree.ancestors(self.memory),
            "version_count": len(self.order),
            "newer": len(self.order) - end,
            **timeline(self.memory, self.order, end),
        }


def timeline(memory: Memory, order: list[str], end: int) -> dict[str, Any]:
    start = max(0, end - TIMELINE_PAGE)
    return {
        "timeline": timelines.timeline(memory, order, start, end),
        "older": start,
        "start_missing": not start and not timelines.start_known(memory),
    }


def load(store_id: str, memory_id: str, *shown: str, ask: bool = True) -> Frame:
    """Asks the API about the memory and the versions to be shown, unless told not to."""
    store, stale = open_store(store_id), None
    if ask:
        try:
            live.for_page(
                store_id, memory_id, list(Version.objects.filter(id__in=shown, memory_id=memory_id))
            )
        except ApiError as error:
            if not store.memories.filter(id=memory_id).exists():
                raise
            stale = Problem.of(error)
    memory = store.memories.select_related("head__text").filter(id=memory_id).first()
    if memory is None:
        raise Http404
    return Frame(memory, stale)
