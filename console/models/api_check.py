"""Runs of the API check. A row holds ids and fixed sentences only."""

from django.db import models
from django.utils import timezone

from console.models.fields import new_id


class ApiCheck(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        ENDED = "ended"

    # Also written in the throwaway store's metadata, which is how the store is told from every other.
    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    by = models.CharField(max_length=200)
    asked_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    host = models.CharField(max_length=300, default="")
    workspace_id = models.CharField(max_length=100, default="")
    # Set before the store is asked for, and cleared once it is known not to exist.
    store_sent_at = models.DateTimeField(null=True)
    store_id = models.CharField(max_length=100, default="")
    # A list of `api_check.report.Result`.
    results = models.JSONField(default=list)
    # Why it ended early.
    problem = models.TextField(default="")

    @property
    def store_may_remain(self) -> bool:
        return self.store_sent_at is not None
