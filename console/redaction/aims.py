"""What a redaction is meant to remove, and the versions that still hold it."""

from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

from django.db.models import QuerySet

from console.mirror import live, prefilter
from console.models import Version
from console.text.matching import Matcher, for_pieces
from console.thread_pool import batches


class Aim(TypedDict):
    """It is sensitive, so it is kept as a step's typed text, which is wiped when the step ends."""

    pieces: list[str]
    # With no pieces, the aim is whole texts. These are their hashes.
    hashes: list[str]
    # Versions with such a text that the person saw, and left unticked.
    spared: list[str]
    # The person ticked every version, so one that turns up later was meant too.
    whole_history: bool


class Place(TypedDict):
    """A version that holds the aim. The text is named by its position, so that this is safe to keep."""

    version_id: str
    memory_id: str
    # For each piece that no earlier place shows: whether it is in the path, and its start and end.
    spans: list[tuple[bool, int, int]]


class Facts(TypedDict):
    memory_id: str
    # The version that the API has to list before the history can be called complete.
    awaited_id: NotRequired[str]
    # When pieces were dropped unchecked, and the memory's versions as known then. Another may hold one.
    forgot_at: NotRequired[str]
    known_ids: NotRequired[list[str]]
    # What reading back found, in this memory and its deleted originals, and in other memories.
    left: NotRequired[list[Place]]
    elsewhere: NotRequired[list[Place]]


def holders(aim: Aim, versions: QuerySet[Version]) -> Iterator[Version]:
    """Those of the versions that hold any of the aim's text, newest first."""
    versions = versions.filter(redacted_at=None).order_by("-created_at")
    if not aim["pieces"]:
        yield from versions.filter(sha__in=aim["hashes"]).exclude(id__in=aim["spared"])
        return
    matcher = for_pieces(aim["pieces"])
    candidates = versions.filter(prefilter.may_hold(matcher.keys, "content_index__form", "path_index__form"))
    for version_ids in batches(list(candidates.values_list("id", flat=True)), 200):
        for version in versions.filter(id__in=version_ids).select_related("text"):
            if matcher.matches(version.content or "", version.path or ""):
                yield version


def places(aim: Aim, versions: Sequence[Version]) -> list[Place]:
    unseen = for_pieces(aim["pieces"]).parts
    found: list[Place] = []
    for version in versions:
        spans = {part: _first_span(part, version) for part in unseen}
        unseen = [part for part, span in spans.items() if span is None]
        held = [span for span in spans.values() if span]
        found.append(Place(version_id=version.id, memory_id=version.memory_id, spans=held))
    return found


def _first_span(matcher: Matcher, version: Version) -> tuple[bool, int, int] | None:
    for in_path, text in ((False, version.content), (True, version.path)):
        for start, end in matcher.spans(text or ""):
            return in_path, start, end
    return None


def pieces_at(found: Sequence[Place]) -> list[str]:
    """The pieces as the API has them at these places now. One that was redacted since gives none."""
    spans = {place["version_id"]: place["spans"] for place in found if place["spans"]}
    pieces = []
    for version in live.checked(Version.objects.filter(id__in=spans)).values():
        for in_path, start, end in spans[version.id]:
            text = version.path if in_path else version.content
            if text:
                pieces.append(" ".join(text[start:end].split()))
    return list(dict.fromkeys(pieces))
