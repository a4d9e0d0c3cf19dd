"""Beginning a watch, changing how long it lasts, and saying where it stands."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from console import actors, audit_log
from console.db.transactions import write_transaction
from console.mirror import purge
from console.models import Erasure, Role, Store, Unchecked, Version, Watch
from console.plans.draft import Invalid
from console.text.fingerprints import Key, Subject
from console.text.people import Answers, Dossier
from console.watch import keys

MOST_DAYS = 3650

# `none` is for a case that ended without one, as those of earlier releases did.
State = Literal["planned", "declined", "active", "lapsed", "ended", "none"]


class Description(TypedDict):
    """A receipt's `watch`."""

    state: State
    days: int
    until: str | None
    reappeared_at: str | None


def running() -> QuerySet[Watch]:
    """Those whose time is not up, lapsed ones included."""
    return Watch.objects.filter(until__gt=timezone.now())


def subject_of(watch: Watch, key: Key | None) -> Subject | None:
    if key is None or watch.sealed is None:
        return None
    return Subject.unseal(key, bytes(watch.sealed))


def begin(
    case: Erasure,
    *,
    as_of: datetime,
    searched_at: datetime,
    terms: Sequence[str] = (),
    dossier: Dossier | None = None,
    answers: Answers | None = None,
) -> None:
    """Keeps fingerprints, unless the officer declined. A follow-up adds to them and renews the watch.

    The erasure read what was written up to `as_of`, and searched that at `searched_at`. Anything that has
    reached the mirror since is checked too.
    """
    with write_transaction():
        watch, _ = Watch.objects.get_or_create(erasure=case)
        if not watch.days:
            return
        if key := keys.current_or_new():
            subject = subject_of(watch, key) or Subject()
            if terms:
                subject.add_terms(key, terms)
            if dossier:
                subject.add_person(key, dossier, answers or {})
            watch.sealed = subject.seal(key)
            watch.key_id = key.id
            watch.edition = secrets.randbits(40)
        watch.since = watch.since or timezone.now()
        watch.until = timezone.now() + timedelta(days=watch.days)
        watch.save()
        queue_missed(watch, written_since=as_of, seen_since=searched_at)


def queue_missed(watch: Watch, *, written_since: datetime, seen_since: datetime) -> None:
    """Queues for one watch what reached the mirror while it was not looking."""
    versions = Version.objects.filter(created_at__gte=written_since, seen_at__gte=seen_since)
    stores = Store.objects.filter(updated_at__gte=written_since, seen_at__gte=seen_since)
    arrivals = list(versions.filter(redacted_at=None).order_by("created_at").values_list("store_id", "id"))
    arrivals += [(store_id, "") for store_id in stores.values_list("id", flat=True)]
    queue(arrivals, case_id=watch.pk)


def queue(arrivals: list[tuple[str, str]], *, case_id: str = "") -> None:
    if running().exists():
        rows = [
            Unchecked(store_id=store_id, version_id=version_id, case_id=case_id)
            for store_id, version_id in arrivals
        ]
        Unchecked.objects.bulk_create(rows, batch_size=500)


def set_days(case: Erasure, days: int, *, by: str) -> None:
    """Counts from the erasure's end if that is still to come, and otherwise from now. Zero ends the watch."""
    if actors.role_of(by) < Role.COMPLIANCE:
        raise Invalid(f"This needs the {Role.COMPLIANCE.label} role.")
    if not 0 <= days <= MOST_DAYS:
        raise Invalid(f"A watch lasts up to {MOST_DAYS:,} days.")
    with write_transaction():
        watch = _of(case)
        if not can_change(case):
            raise Invalid("This watch is over and its fingerprints are gone, so it cannot be changed.")
        watch.days = days
        watch.changed_by = by
        if watch.until:
            watch.until = timezone.now() + timedelta(days=days)
        watch.save()
        drop_ended()
    detail = f"{days} days" if days else "no watch"
    audit_log.record(by, "watch", target=case.id, reference=case.reference, detail=detail)


def can_change(case: Erasure) -> bool:
    state = describe(case)["state"]
    if state == "declined":
        return not _has_ended(case)
    return state in ("planned", "active", "lapsed")


def drop_ended() -> None:
    ended = Watch.objects.filter(until__lte=timezone.now()).exclude(key_id="")
    if ended.exists():
        with write_transaction():
            ended.update(sealed=None, key_id="", lapsed_at=None)
            purge.owe_scrub()


def describe(case: Erasure) -> Description:
    watch = _of(case)
    return {
        "state": _state(case, watch),
        "days": watch.days,
        "until": watch.until.isoformat() if watch.until else None,
        "reappeared_at": watch.reappeared_at.isoformat() if watch.reappeared_at else None,
    }


def is_active(case: Erasure) -> bool:
    return describe(case)["state"] == "active"


def is_reappeared(case: Erasure) -> bool:
    return _of(case).reappeared_at is not None


def is_back_only_in_sessions(case: Erasure) -> bool:
    sightings = _of(case).sightings
    return bool(sightings) and all("session_id" in each for each in sightings)


def reappeared_ids() -> QuerySet[Watch, str]:
    return Watch.objects.exclude(reappeared_at=None).values_list("pk", flat=True)


def _of(case: Erasure) -> Watch:
    return Watch.objects.defer("sealed").filter(erasure=case).first() or Watch(erasure_id=case.id)


def _has_ended(case: Erasure) -> bool:
    return case.receipt is not None or case.state == Erasure.State.CANCELLED


def _state(case: Erasure, watch: Watch) -> State:
    if watch.until is None:
        if not watch.days:
            return "declined"
        return "none" if _has_ended(case) else "planned"
    if watch.until <= timezone.now():
        return "ended"
    key = keys.current()
    return "active" if key and key.id == watch.key_id else "lapsed"
