"""Alerts, and their way out of the console. No row here holds text, a path, a name or an address."""

from django.db import models
from django.utils import timezone


class Alert(models.Model):
    """Until it is released for sending, it gathers further causes of its kind."""

    kind = models.CharField(max_length=40)
    count = models.IntegerField()
    link = models.CharField(max_length=300)
    # The kinds of finding that it is about, separated by spaces.
    about = models.CharField(max_length=300, default="", db_default="")
    raised_at = models.DateTimeField(default=timezone.now, db_index=True)
    grown_at = models.DateTimeField(default=timezone.now)
    released_at = models.DateTimeField(null=True, db_index=True)
    seen_at = models.DateTimeField(null=True, db_index=True)
    seen_by = models.CharField(max_length=200, default="")


class AlertKey(models.Model):
    """A cause that has been alerted, and so is not alerted again."""

    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=300)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["kind", "key"], name="one_alert_per_cause"),)


class Delivery(models.Model):
    """One alert on its way to one destination."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        GIVEN_UP = "given_up"

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    # A keyed hash of the destination's URL.
    destination = models.CharField(max_length=32)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    attempts = models.IntegerField(default=0)
    tried_at = models.DateTimeField(null=True)


class Trouble(models.Model):
    """Something that is failing, and when that was first seen."""

    name = models.CharField(primary_key=True, max_length=20)
    since = models.DateTimeField(default=timezone.now)
