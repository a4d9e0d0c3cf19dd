"""Checks what reaches the mirror, and raises the alarm."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from console import audit_log
from console.alerts import services as alerts
from console.api import records
from console.db.transactions import write_transaction
from console.foreground import giving_way
from console.models import Erasure, Match, Step, Store, Unchecked, Version, Watch
from console.models.watch import Sighting
from console.text import people
from console.text.fingerprints import Details
from console.watch import keys, lifetime, lookout
from console.watch.lookout import Lookout

ACTOR = "system:watch"
_BATCH = 100

Hook = Callable[[Erasure], object]
_hooks: list[Hook] = []


def on_reappearance(hook: Hook) -> Hook:
    """Registers a function that is given the watched case, in the transaction that marks it."""
    _hooks.append(hook)
    return hook


def check_new() -> None:
    while check_batch():
        pass


def check_batch() -> bool:
    """Checks the next few arrivals, and says whether there were any."""
    _note_lapses()
    arrivals = list(Unchecked.objects.order_by("id")[:_BATCH])
    if not arrivals:
        return False
    current = lookout.current()
    hits = _hits(current, arrivals) if current else {}
    with write_transaction():
        deleted, _ = Unchecked.objects.filter(id__in=[arrival.id for arrival in arrivals]).delete()
        # Otherwise another process has dealt with this batch.
        if deleted:
            for case_id, places in hits.items():
                _mark(Watch.objects.defer("sealed").get(pk=case_id), places)
    return True


def _hits(current: Lookout, arrivals: list[Unchecked]) -> dict[str, list[Sighting]]:
    versions = Version.objects.select_related("text").in_bulk([each.version_id for each in arrivals])
    stores = Store.objects.in_bulk([each.store_id for each in arrivals if not each.version_id])
    hits = defaultdict(list)
    for arrival in giving_way(arrivals):
        watches = []
        if version := versions.get(arrival.version_id):
            new = lookout.version_details(version)
            if current.is_of_interest(new):
                watches = current.brought_back([arrival.store_id], new, _previous(version), arrival.at)
        elif not arrival.version_id and (store := stores.get(arrival.store_id)):
            watches = current.brought_back([store.id], lookout.store_details(store), None, arrival.at)
        for watch in watches:
            if arrival.case_id in ("", watch.pk):
                hits[watch.pk].append(
                    Sighting(store_id=arrival.store_id, version_id=arrival.version_id, is_recalled=False)
                )
    return hits


def _previous(version: Version) -> Details | None:
    """What was retained, or is someone else's, has not come back just because its memory is written to."""
    earlier = Version.objects.filter(memory_id=version.memory_id, created_at__lt=version.created_at)
    previous = earlier.select_related("text").order_by("-created_at").first()
    return lookout.version_details(previous) if previous else None


def check_sessions(found: Sequence[records.Session]) -> None:
    """Sessions are checked each time that they are listed, as their metadata is not kept for later."""
    current = lookout.current() if found else None
    if current is None:
        return
    details = [lookout.session_details(session) for session in found]
    if not current.is_of_interest(*details):
        return
    for session in details:
        for watch in current.brought_back(session.store_ids, session, None, timezone.now()):
            _note_session(watch, session)


def _note_session(watch: Watch, session: people.Session) -> None:
    if _was_left(watch.erasure, session.id):
        return
    with write_transaction():
        watch.refresh_from_db(fields=["sightings", "reappeared_at"])
        if all(each.get("session_id") != session.id for each in watch.sightings):
            _mark(watch, [Sighting(store_id="", version_id="", session_id=session.id, is_recalled=False)])


def _was_left(case: Erasure, session_id: str) -> bool:
    """A session that is someone else's, or that could not be changed, has not come back."""
    decisions = _decisions(case, session_id)
    if decisions.filter(choice=Match.Choice.OTHER).exists():
        return True
    cleanings = Step.objects.filter(action=Step.Action.UPDATE_SESSION, state=Step.State.DONE)
    was_cleaned = cleanings.filter(plan__reference=case.reference, result_id=session_id).exists()
    return decisions.exists() and not was_cleaned


def _decisions(case: Erasure, session_id: str) -> QuerySet[Match]:
    return Match.objects.filter(erasure__reference=case.reference, approved=True, session_id=session_id)


def _mark(watch: Watch, places: list[Sighting]) -> None:
    case = watch.erasure
    watch.sightings += places
    if watch.reappeared_at is None:
        watch.reappeared_at = timezone.now()
        audit_log.record(
            ACTOR,
            "erasure",
            outcome="reappeared",
            store_id=places[0]["store_id"],
            version_id=places[0]["version_id"],
            target=case.id,
            reference=case.reference,
        )
    kind = alerts.Kind.REAPPEARED
    # A title has no history, so it may have been there before the erasure.
    if all("session_id" in place for place in places):
        kind = alerts.Kind.IN_SESSION
    _alert(kind, watch, f"{case.id}:{watch.reappeared_at.isoformat()}")
    watch.save(update_fields=["sightings", "reappeared_at"])
    for hook in _hooks:
        hook(case)


def clear(case: Erasure, *, recalled: bool) -> None:
    """Takes the mark off after a clean check or a complete follow-up, unless that missed something.

    One that was `recalled` has dealt with what had come back by then. One that was typed may not have.
    """
    with write_transaction():
        watch = Watch.objects.defer("sealed").filter(erasure=case, reappeared_at__isnull=False).first()
        if watch is None:
            return
        doubtful = [each for each in watch.sightings if not (recalled and each["is_recalled"])]
        still_there = _still_there(case, doubtful)
        watch.sightings = []
        if still_there:
            _mark(watch, still_there)
        else:
            watch.reappeared_at = None
            watch.save(update_fields=["sightings", "reappeared_at"])


def _still_there(case: Erasure, sightings: list[Sighting]) -> list[Sighting]:
    found = []
    in_stores = []
    for each in sightings:
        if "session_id" not in each:
            in_stores.append(Unchecked(store_id=each["store_id"], version_id=each["version_id"]))
        elif not _decisions(case, each["session_id"]).exists():
            found.append(each)
    if in_stores and (current := lookout.current()):
        found += _hits(current, in_stores).get(case.id, [])
    return found


def _note_lapses() -> None:
    """A watch lapses while its key is away. If the key returns, it catches up on what it missed."""
    watches = lifetime.running().defer("sealed")
    if not watches.exists():
        return
    key = keys.current()
    key_id = key.id if key else "no key"
    for watch in watches.filter(lapsed_at=None).exclude(key_id=key_id):
        with write_transaction():
            oldest = Unchecked.objects.order_by("id").values_list("at", flat=True).first()
            # A version is stamped a moment before it is queued.
            watch.lapsed_at = (oldest or timezone.now()) - timedelta(minutes=1)
            watch.save(update_fields=["lapsed_at"])
            _alert(alerts.Kind.WATCH_LAPSED, watch, f"{watch.pk}:{watch.edition}")
    for watch in watches.filter(lapsed_at__isnull=False, key_id=key_id):
        assert watch.since and watch.lapsed_at
        with write_transaction():
            lifetime.queue_missed(watch, written_since=watch.since, seen_since=watch.lapsed_at)
            watch.lapsed_at = None
            watch.save(update_fields=["lapsed_at"])


def _alert(kind: alerts.Kind, watch: Watch, key: str) -> None:
    alerts.raise_alert(kind, key=key, link=reverse("erasure", args=[watch.pk]), list_link=reverse("erasures"))
