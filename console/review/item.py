"""One memory's unreviewed changes, as its open row shows them."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Max, QuerySet

from console.mirror import timelines
from console.mirror.authors import Author
from console.models import Change, Memory, Review, Version
from console.review import marks, reasons

_AUTHORS_NAMED = 5


@dataclass
class Item:
    """One memory's unreviewed changes."""

    memory: Memory

    @property
    def state(self) -> str:
        return marks.state_of(self.memory)

    @cached_property
    def review(self) -> Review:
        return marks.position(self.memory)

    @cached_property
    def base(self) -> Version | None:
        """The last reviewed version. Its text and path may show only after the live check."""
        return self.memory.versions.select_related("text").filter(id=self.review.version_id).first()

    @cached_property
    def is_new(self) -> bool:
        return not self.review.version_id and self.writes.filter(operation="created").exists()

    @cached_property
    def writes(self) -> QuerySet[Version]:
        since = self.memory.versions.filter(created_at__gte=self.review.through)
        return since.exclude(id=self.review.version_id)

    @cached_property
    def authors(self) -> list[Author]:
        """The latest few."""
        writers = self.writes.values("actor_id", "written_by").annotate(at=Max("created_at")).order_by("-at")
        latest = self.writes.filter(created_at__in=[row["at"] for row in writers[:_AUTHORS_NAMED]])
        entries = timelines.entries(list(latest.select_related("memory").order_by("created_at")))
        return list(dict.fromkeys(entry.author for entry in entries))

    @cached_property
    def change(self) -> Change | None:
        return Change.objects.filter(memory=self.memory).first()

    @property
    def is_flagged(self) -> bool:
        return bool(self.change and self.change.section == Change.Section.ALONE)

    @property
    def was_taken_back(self) -> bool:
        return bool(self.change and self.change.reasons & reasons.BITS["taken_back"])

    @property
    def session_id(self) -> str:
        """The session that made all of the writes, if one did."""
        return self.authors[0].session_id if len(self.authors) == 1 else ""
