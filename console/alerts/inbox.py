"""The alerts as the console shows them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from console import audit_log
from console.alerts import destinations, kinds
from console.db.transactions import write_transaction
from console.models import Alert, Delivery, User


def shown_to(role: int) -> QuerySet[Alert]:
    return Alert.objects.filter(kind__in=kinds.shown_to(role)).order_by("-raised_at", "-id")


def unseen_ids(role: int) -> QuerySet[Alert, Any]:
    return shown_to(role).filter(seen_at=None).values("id")


def mark_seen(*, up_to: datetime, by: User) -> None:
    """For the whole team. An alert that came or grew after `up_to` stays new."""
    with write_transaction():
        unseen = shown_to(by.role).filter(seen_at=None, grown_at__lte=up_to)
        count = unseen.update(seen_at=timezone.now(), seen_by=by.actor)
    if count:
        audit_log.record(by.actor, "see_alerts")


def _failing() -> QuerySet[Delivery]:
    keys = [destination.key for destination in destinations.configured()]
    return Delivery.objects.filter(destination__in=keys, attempts__gt=0).exclude(state=Delivery.State.SENT)


@dataclass(frozen=True)
class Row:
    alert: Alert
    sentence: str
    is_undelivered: bool


def rows(alerts: list[Alert]) -> list[Row]:
    undelivered = set(_failing().filter(alert__in=alerts).values_list("alert_id", flat=True))
    return [Row(alert, kinds.sentence([alert]), alert.id in undelivered) for alert in alerts]


@dataclass(frozen=True)
class DestinationState:
    number: int
    service: str
    last_sent_at: datetime | None
    failing: int


def destination_states() -> list[DestinationState]:
    states = []
    for destination in destinations.configured():
        figures = Delivery.objects.filter(destination=destination.key).aggregate(
            last_sent_at=Max("tried_at", filter=Q(state=Delivery.State.SENT)),
            failing=Count("id", filter=Q(state=Delivery.State.WAITING, attempts__gt=0)),
        )
        states.append(DestinationState(destination.number, destination.service(), **figures))
    return states
