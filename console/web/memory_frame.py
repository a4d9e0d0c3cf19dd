"""What all of a memory's pages share: the live check, the header and the timeline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from console.api.errors import ApiError
from console.api.limits import PAGE_SIZE
from console.mirror import live, old_paths, timelines, tree
from console.models import Memory, Version
from console.web.access import open_store
from console.web.errors import Problem

TIMELINE_PAGE = 20


@dataclass
class Frame:
    memory: Memory
    # Set if the API could not be asked, so that only current text may show, and dated.
    stale: Problem | None
    # Whether the API was asked for the newest page of versions.
    asked: bool = True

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
        number = self.number(around)
        end = len(self.order)
        if number and end - number >= TIMELINE_PAGE:
            end = number + 2
        # A deleted memory's path is an old version's, which may have been redacted elsewhere.
        path_unchecked = bool(self.stale and self.memory.deleted_at)
        return {
            "memory": self.memory,
            "store": self.memory.store,
            "head": self.head,
            "stale": self.stale,
            "path_unchecked": path_unchecked,
            "folders": [] if path_unchecked else tree.ancestors(self.memory),
            "version_count": len(self.order),
            "newer": len(self.order) - end,
            "selected_id": around or (self.head and self.head.id),
            **self.timeline(end),
        }

    def timeline(self, end: int) -> dict[str, Any]:
        """One page of the timeline, back from the version whose number is `end`."""
        start = max(0, end - TIMELINE_PAGE)
        entries = timelines.timeline(self.memory, self.order, start, end)
        if not self.stale:
            self._check_old_names(entries)
        return {
            "timeline": entries,
            "older": start,
            "start_missing": not start and not timelines.start_known(self.memory),
        }

    def _check_old_names(self, entries: list[timelines.Entry]) -> None:
        """Checks the paths that renames started from, where loading the page did not cover them."""
        covered = set(self.order[-PAGE_SIZE:]) if self.asked else set()
        earlier = [entry.previous for entry in entries if entry.previous and entry.renamed_from]
        due = [version for version in earlier if version.id not in covered]
        if not due:
            return
        remaining = old_paths.check_versions(due).items
        for version in due:
            if version not in remaining:
                version.path = None


def load(store_id: str, memory_id: str, *shown: str, ask: bool = True) -> Frame:
    """Asks the API about the memory and the versions to be shown, unless told not to."""
    store = open_store(store_id)
    stale = None
    if ask:
        versions = list(Version.objects.filter(id__in=shown, memory_id=memory_id))
        try:
            live.for_page(store_id, memory_id, versions)
        except ApiError as error:
            if not store.memories.filter(id=memory_id).exists():
                raise
            stale = Problem.of(error)
    memory = store.memories.select_related("head__text").filter(id=memory_id).first()
    if memory is None:
        raise Http404
    return Frame(memory, stale, asked=ask)
