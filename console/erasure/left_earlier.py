"""What the unfinished case before this one left, so that other terms cannot make it look done."""

from collections.abc import Iterator
from datetime import datetime

from console import budget
from console.budget import Priority
from console.erasure import leftovers, subjects
from console.erasure.results import UNANSWERED
from console.erasure.subject import Place, Scan
from console.mirror import sessions
from console.models import Attachment, Erasure, Match, Store, Version
from console.thread_pool import batches

REASON = "The earlier erasure left this, and what was given now does not match it."


def versions(case: Erasure) -> Iterator[Place]:
    earlier = case.follows
    if not (earlier and earlier.receipt and leftovers.is_unfinished(earlier)):
        return
    for result in [earlier.receipt, *earlier.receipt["checks"]]:
        for item in result["remaining"]:
            if case.scope and item["store_id"] not in case.scope:
                continue
            for batch in batches(item["version_ids"]):
                unredacted = Version.objects.filter(id__in=batch, redacted_at=None)
                ids = list(unredacted.values_list("id", flat=True))
                yield Place(item["store_id"], item["memory_id"], version_ids=ids)


def details(scan: Scan) -> Iterator[Place]:
    """Stores' and sessions' details have no versions, so they count for as long as nobody changes them."""
    case = scan.case
    since = case.follows and leftovers.unfinished_since(case.follows)
    # The watch gives a follow-up all that the earlier case looked for.
    if not (case.follows and since) or case.facts.get("recalled"):
        return
    looked_at = {place.key for place in [*scan.places(), *scan.unanswered()]}
    looked_at.update(match.place for match in case.matches.filter(memory_id=""))
    for place in _uncleaned(case.follows):
        if place.key not in looked_at and _is_overlooked(place, case, since):
            yield place


def _uncleaned(case: Erasure) -> Iterator[Place]:
    """The stores and sessions that its receipt lists, apart from open questions and transcripts."""
    matches = case.matches.filter(memory_id="").exclude(session_id__gt="", choice=Match.Choice.DELETE)
    matched = {match.place for match in matches}
    for item in case.receipt["remaining"] if case.receipt else ():
        place = Place(item["store_id"], item["memory_id"], item.get("session_id", ""))
        was_to_be_cleaned = place.key in matched and item["reason"] != UNANSWERED
        if not place.memory_id and (was_to_be_cleaned or item["reason"] == REASON):
            yield place


def _is_overlooked(place: Place, case: Erasure, since: datetime) -> bool:
    if case.scope and not _is_within(place, case.scope):
        return False
    if place.session_id:
        session, _ = sessions.look_up(place.session_id, budget.get_client(Priority.TASK))
        return not session.gone and session.updated_at is not None and session.updated_at <= since
    store = Store.objects.filter(id=place.store_id, updated_at__lte=since).first()
    return store is not None and not subjects.of(case).matcher().matches(*store.texts)


def _is_within(place: Place, scope: list[str]) -> bool:
    attached = Attachment.objects.filter(session_id=place.session_id, store_id__in=scope)
    return place.store_id in scope or attached.exists()
