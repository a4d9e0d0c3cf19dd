"""The memories that have changed since the team last reviewed them."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Least

from console.api.errors import ApiError
from console.findings import services as findings
from console.mirror import authors, old_paths, timelines
from console.mirror.authors import Author
from console.models import Memory, Review, Version, Workspace
from console.models.findings import KIND_ORDER
from console.review import marks

PAGE_SIZE = 25
_NO_FINDING = len(KIND_ORDER)
_SHRANK_BY_BYTES = 100
_AUTHORS_NAMED = 5


def pending(*, store_id: str = "", author: str = "") -> QuerySet[Memory]:
    started = Workspace.get().started_at
    if started is None:
        return Memory.objects.none()
    never_reviewed = Q(review=None) & (Q(updated_at__gt=started) | Q(deleted_at__gt=started))
    moved_on = Q(deleted_at__isnull=False) | ~Q(review__version_id=F("head_id"))
    found = Memory.objects.filter(never_reviewed | (Q(review__deletion_seen=False) & moved_on))
    if store_id:
        found = found.filter(store_id=store_id)
    if author:
        since = Coalesce(OuterRef("review__through"), Value(started))
        writes = Version.objects.filter(
            authors.written_by(author), memory=OuterRef("id"), created_at__gt=since
        )
        found = found.filter(Exists(writes))
    return found


def _by_urgency(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    def worst(column: str) -> Coalesce:
        ranks = findings.undismissed().filter(text_id=OuterRef(column)).order_by("rank").values("rank")
        return Coalesce(Subquery(ranks[:1]), _NO_FINDING)

    ranked = memories.alias(urgency=Least(worst("head__text_id"), worst("head__path_text_id")))
    return ranked.order_by("urgency", "-updated_at", "id")


@dataclass(frozen=True)
class Page:
    items: list["Item"]
    # The `after` of the following page, if there is one.
    next: str
    # Set if the API could not be asked about the paths of deleted memories.
    error: ApiError | None


def page(memories: QuerySet[Memory], *, after: str = "") -> Page:
    """Findings first, then the newest. `after` is a memory's id: page numbers would skip what moves up."""
    ordered = _by_urgency(memories).filter(_later_than(after))
    ids = list(ordered.values_list("id", flat=True)[: PAGE_SIZE + 1])
    rows = Memory.objects.select_related("store", "head").in_bulk(ids)
    checked = old_paths.check_memories(rows[key] for key in ids[:PAGE_SIZE] if key in rows)
    items = [Item(memory) for memory in checked.items]
    following = ""
    if len(ids) > PAGE_SIZE and items:
        following = items[-1].memory.id
    return Page(items, following, checked.error)


def _later_than(memory_id: str) -> Q:
    last = _by_urgency(Memory.objects.filter(id=memory_id)).values_list(F("urgency"), "updated_at").first()
    if last is None:
        return Q()
    urgency, updated_at = last
    older = Q(updated_at__lt=updated_at) | Q(updated_at=updated_at, id__gt=memory_id)
    return Q(urgency__gt=urgency) | Q(older, urgency=urgency)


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
    def shrank_from(self) -> int | None:
        """Its greatest size since the last review, if it has lost half of that or more."""
        size = self.memory.size
        if size is None or self.memory.deleted_at:
            return None
        peak: int = self.writes.aggregate(most=Max("size", default=0))["most"]
        if self.base and self.base.size:
            peak = max(peak, self.base.size)
        if peak - size < max(_SHRANK_BY_BYTES, peak / 2):
            return None
        return peak
