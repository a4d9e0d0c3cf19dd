"""Releases alerts once their burst is over, and gets each to every destination once."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils import timezone

from console import audit_log
from console.alerts import destinations, kinds
from console.alerts.destinations import Destination
from console.db.transactions import write_transaction
from console.models import Alert, Delivery
from console.thread_pool import parallel

# An alert gathers causes until none has come for a moment, but not for long.
_QUIET = timedelta(seconds=10)
_LONGEST_GATHERING = timedelta(seconds=40)
_LEAST_GAP = timedelta(seconds=45)
# A destination that is added, or whose URL is corrected, gets the unseen alerts of this long ago.
_STILL_NEWS = timedelta(days=1)
_FIRST_PAUSE = timedelta(seconds=10)
_LONGEST_PAUSE = timedelta(minutes=5)
_TRIED_FOR = timedelta(days=7)
_KEPT = timedelta(days=90)
_NUMBERS_LISTED = 20

logger = logging.getLogger(__name__)


def has_work() -> bool:
    if Alert.objects.filter(released_at=None).exists():
        return True
    return any(_waiting(each).exists() or _missed(each).exists() for each in destinations.configured())


def _waiting(destination: Destination) -> QuerySet[Delivery]:
    return Delivery.objects.filter(destination=destination.key, state=Delivery.State.WAITING)


def _missed(destination: Destination) -> QuerySet[Alert]:
    recent = Alert.objects.filter(released_at__gt=timezone.now() - _STILL_NEWS, seen_at=None)
    return recent.exclude(deliveries__destination=destination.key)


def release(*, at_once: bool) -> None:
    """Ends the gathering of the alerts that are ready, or `at_once` of all."""
    for alert in Alert.objects.filter(released_at=None):
        if at_once or _is_ready(alert):
            with write_transaction():
                Alert.objects.filter(id=alert.id).update(released_at=timezone.now())
                rows = [Delivery(alert=alert, destination=each.key) for each in destinations.configured()]
                Delivery.objects.bulk_create(rows)


def _is_ready(alert: Alert) -> bool:
    last_release = Alert.objects.filter(kind=alert.kind).aggregate(at=Max("released_at"))["at"]
    if not _has_passed(_LEAST_GAP, since=last_release):
        return False
    return _has_passed(_QUIET, since=alert.grown_at) or _has_passed(_LONGEST_GATHERING, since=alert.raised_at)


def _has_passed(span: timedelta, *, since: datetime | None) -> bool:
    """A time in the future was set by a fast clock, and holds nothing up."""
    return since is None or not timedelta() <= timezone.now() - since < span


def deliver(*, at_once: bool) -> None:
    """Sends each destination all that waits for it as one message. `at_once` skips a retry's pause."""
    parallel(lambda destination: _deliver_to(destination, at_once=at_once), destinations.configured())


def _deliver_to(destination: Destination, *, at_once: bool) -> None:
    _add_missed(destination)
    deliveries = list(_waiting(destination).select_related("alert").order_by("id"))
    if not deliveries or not (at_once or _is_due(deliveries[0])):
        return
    sent = destination.send(*_message([delivery.alert for delivery in deliveries]))
    for delivery in deliveries:
        delivery.attempts += 1
        delivery.tried_at = timezone.now()
        if sent:
            delivery.state = Delivery.State.SENT
    with write_transaction():
        Delivery.objects.bulk_update(deliveries, ["attempts", "tried_at", "state"], batch_size=200)
    if not sent and deliveries[0].attempts == 1:
        logger.warning("Destination %d did not take an alert. It will be tried again.", destination.number)


def _add_missed(destination: Destination) -> None:
    missed = list(_missed(destination))
    if missed:
        with write_transaction():
            Delivery.objects.bulk_create(
                Delivery(alert=alert, destination=destination.key) for alert in missed
            )


def _is_due(delivery: Delivery) -> bool:
    pause = _FIRST_PAUSE * 2 ** min(max(delivery.attempts - 1, 0), 10)
    return _has_passed(min(pause, _LONGEST_PAUSE), since=delivery.tried_at)


def _message(alerts: Sequence[Alert]) -> tuple[str, str]:
    """A title, and a body with the alerts' numbers and a line for each kind."""
    by_kind: dict[str, list[Alert]] = {}
    for alert in alerts:
        by_kind.setdefault(alert.kind, []).append(alert)
    sentences = []
    lines = [_numbers(alerts)]
    for group in by_kind.values():
        sentences.append(kinds.sentence(group))
        link = group[0].link if len(group) == 1 else reverse("alerts")
        lines.append(f"{sentences[-1]}: {settings.CONSOLE_PUBLIC_URL}{link}")
    subject = sentences[0] if len(sentences) == 1 else f"{len(sentences)} alerts"
    return _title(subject), "\n".join(lines)


def _numbers(alerts: Sequence[Alert]) -> str:
    """A message is sent again unless it is known to have arrived. The numbers tell a repeat from news."""
    numbers = sorted(alert.id for alert in alerts)
    if len(numbers) == 1:
        return f"Alert {numbers[0]}"
    listed = ", ".join(map(str, numbers[:_NUMBERS_LISTED]))
    if len(numbers) > _NUMBERS_LISTED:
        listed += f" and {len(numbers) - _NUMBERS_LISTED:,} more"
    return f"Alerts {listed}"


def _title(subject: str) -> str:
    if settings.CONSOLE_SANDBOX:
        return f"Memory Console (sample data): {subject}"
    return f"Memory Console: {subject}"


def send_test(*, by: str) -> dict[int, bool]:
    """Whether each destination, by its number, took a test message."""
    body = f"This is a test. Alerts will arrive here: {settings.CONSOLE_PUBLIC_URL}{reverse('alerts')}"
    found = destinations.configured()
    results = parallel(lambda destination: destination.send(_title("Test alert"), body), found)
    audit_log.record(by, "test_alert", outcome="done" if all(results) else "incomplete")
    return {destination.number: sent for destination, sent in zip(found, results, strict=True)}


def drop_old() -> None:
    now = timezone.now()
    hopeless = Delivery.objects.filter(state=Delivery.State.WAITING, alert__released_at__lt=now - _TRIED_FOR)
    old = Alert.objects.filter(seen_at__isnull=False, raised_at__lt=now - _KEPT)
    with write_transaction():
        hopeless.update(state=Delivery.State.GIVEN_UP)
        old.delete()
