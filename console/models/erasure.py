"""Erasure cases, and what a person decided about each match."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactJSON, ExactText, new_id
from console.models.plans import Plan


class Erasure(models.Model):
    class State(models.TextChoices):
        SEARCHING = "searching", "Searching"
        PREVIEW = "preview", "Waiting for a decision"
        ERASING = "erasing", "Erasing"
        VERIFYING = "verifying", "Verifying"
        CHECKING = "checking", "Checking again"
        FINISHED = "finished", "Finished"
        CANCELLED = "cancelled", "Cancelled"

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    reference = models.CharField(max_length=100)
    actor = models.CharField(max_length=200)
    state = models.CharField(max_length=20, choices=State, default=State.SEARCHING, db_index=True)
    # Store ids. Empty means every store.
    scope = models.JSONField(default=list)
    # Wiped when the case ends.
    terms = ExactJSON(default=list)
    plans = models.ManyToManyField(Plan, related_name="erasures")
    # Ids, times and counts gathered on the way to the receipt.
    facts = models.JSONField(default=dict)
    receipt = models.JSONField(null=True)
    # A label, and how many of how many.
    progress = models.JSONField(default=list)
    stopped = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("erasure", args=[self.id])


class Match(models.Model):
    """A memory that holds a term or, without a memory id, a store whose own fields do."""

    class Choice(models.TextChoices):
        REPLACE = "replace"
        DROP = "drop"
        EDIT = "edit"
        DELETE = "delete"
        OTHER = "other"
        LEAVE = "leave"

    erasure = models.ForeignKey(Erasure, related_name="matches", on_delete=models.CASCADE)
    store_id = models.CharField(max_length=100)
    memory_id = models.CharField(max_length=100, default="")
    head_id = models.CharField(max_length=100, default="")
    version_ids = models.JSONField(default=list)
    # Versions that a person marked as being about someone else, in an earlier preview or this one.
    others = models.JSONField(default=list)
    writers = models.JSONField(default=list)
    first_at = models.DateTimeField()
    in_head = models.BooleanField(default=False)
    named = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    choice = models.CharField(max_length=20, choices=Choice, default="")
    # The hand-edited text, wiped when the case ends.
    content = ExactText(null=True)
    approved = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["erasure", "store_id", "memory_id"], name="one_match"),
        )
