"""Plans and their steps: every change that the console makes."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactJSON, ExactText, new_id


class Plan(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        APPROVED = "approved"
        ENDED = "ended"

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    kind = models.CharField(max_length=40)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT, db_index=True)
    actor = models.CharField(max_length=200)
    reference = models.CharField(max_length=100, default="")
    store_id = models.CharField(max_length=100, default="")
    # Ids, times and counts for the plan's page. Never text.
    facts = models.JSONField(default=dict)
    cancelled = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("plan", args=[self.id])


class Step(models.Model):
    class Action(models.TextChoices):
        CREATE = "create", "Create"
        UPDATE = "update", "Write a new version"
        DELETE = "delete", "Delete"
        REDACT = "redact", "Redact a version"
        ERASE = "erase", "Erase the terms"
        CREATE_STORE = "create_store", "Create the store"
        UPDATE_STORE = "update_store", "Change the store"
        ARCHIVE_STORE = "archive_store", "Archive the store"
        DELETE_STORE = "delete_store", "Delete the store"
        CREATE_SESSION = "create_session", "Start a session"
        START_DREAM = "start_dream", "Start a dream"
        CANCEL_DREAM = "cancel_dream", "Cancel the dream"

    class State(models.TextChoices):
        PENDING = "pending", "Waiting"
        SENT = "sent", "Under way"
        DONE = "done", "Done"
        SKIPPED = "skipped", "Skipped"
        FAILED = "failed", "Failed"
        HELD = "held", "Held back"

    plan = models.ForeignKey(Plan, related_name="steps", on_delete=models.CASCADE, db_index=False)
    # Stages run in order. Within one, each memory's steps run in order and memories in parallel.
    stage = models.IntegerField(default=0)
    action = models.CharField(max_length=20, choices=Action)
    store_id = models.CharField(max_length=100, default="")
    memory_id = models.CharField(max_length=100, default="")
    # The head that an update or delete was planned on.
    base_id = models.CharField(max_length=100, default="")
    # The version to redact. Empty means the memory's `deleted` version, which may not exist yet.
    version_id = models.CharField(max_length=100, default="")
    # Where the text comes from: a version, then pairs (after, before) of changes to take out of it.
    source_ids = models.JSONField(default=list)
    path_source_id = models.CharField(max_length=100, default="")
    # A version that must still be a live head, or the step is skipped.
    keeper_id = models.CharField(max_length=100, default="")

    # Typed by a person or read from a file, and wiped when the plan ends.
    content = ExactText(null=True)
    path = ExactText(null=True)
    payload = ExactJSON(default=dict)

    state = models.CharField(max_length=20, choices=State, default=State.PENDING)
    sent_at = models.DateTimeField(null=True)
    code = models.CharField(max_length=40, default="")
    # A fixed sentence, never a path or text.
    reason = models.TextField(default="")
    request_id = models.CharField(max_length=200, default="")
    # The memory, store, session or dream that a step created, and the version that it wrote.
    result_id = models.CharField(max_length=100, default="")
    result_version_id = models.CharField(max_length=100, default="")

    class Meta:
        indexes = (models.Index(fields=["plan", "state"]), models.Index(fields=["plan", "memory_id"]))


OPEN_STEPS = (Step.State.PENDING, Step.State.SENT)
