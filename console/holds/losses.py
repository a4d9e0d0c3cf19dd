"""Notices what an agent or another key destroys under a hold. The console cannot stop that."""

from django.urls import reverse
from django.utils import timezone

from console.alerts import services as alerts
from console.holds import coverage, placing
from console.models import HeldPlace, Version

ACTOR = "system:sync"


def note_redactions(version_ids: list[str]) -> None:
    redacted = list(Version.objects.filter(id__in=version_ids))
    held = coverage.places().filter(store_id__in={version.store_id for version in redacted})
    for place in held.select_related("hold"):
        lost = [version.id for version in redacted if _was_held(version, place)]
        if lost:
            place.versions_redacted += len(lost)
            place.save(update_fields=["versions_redacted"])
            _report(place, key=min(lost), count=len(lost), detail="redacted")


def _was_held(version: Version, place: HeldPlace) -> bool:
    """The console can learn late of a redaction that was made before the hold."""
    is_there = version.store_id == place.store_id and place.memory_id in ("", version.memory_id)
    return is_there and version.redacted_at is not None and version.redacted_at >= place.added_at


def note_store_deletion(store_id: str) -> None:
    for place in coverage.places().filter(store_id=store_id, store_deleted_at=None).select_related("hold"):
        _report(place, key=store_id, count=1, detail="store deleted")
        HeldPlace.objects.filter(id=place.id).update(store_deleted_at=timezone.now())


def _report(place: HeldPlace, *, key: str, count: int, detail: str) -> None:
    hold = place.hold
    alerts.raise_alert(
        alerts.Kind.HOLD_BREACHED,
        key=f"{hold.id}:{key}",
        link=hold.get_absolute_url(),
        count=count,
        list_link=reverse("holds"),
    )
    placing.audit(ACTOR, "hold_breached", hold, [place], detail=detail)
