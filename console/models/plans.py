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
    # An id for what the plan is about. Approving a later plan of this kind and subject settles this one.
    subject = models.CharField(max_length=200, default="")
    # While the API is in trouble: since when, what it said, and when to try again.
    waiting_since = models.DateTimeField(null=True)
    waiting_reason = models.TextField(default="")
    resume_at = models.DateTimeField(null=True)
    # It ended short of its aim, and nobody has finished or dismissed it.
    unfinished = models.BooleanField(default=False, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("plan", args=[self.id])


class Step(models.Model):
    class Action(models.TextChoices):
        CREATE = "create", "Create"
        UPDATE = "update", "Write a new version"
        DELETE = "delete", "Delete"
        REDACT = "redact", "Redact a version"
        # Stands for whatever steps the plan's kind works out when this one's turn comes.
        REPLAN = "replan", "Work out the changes"
        CREATE_STORE = "create_store", "Create the store"
        UPDATE_STORE = "update_store", "Change the store"
        ARCHIVE_STORE = "archive_store", "Archive the store"
        DELETE_STORE = "delete_store", "Delete the store"
        CREATE_SESSION = "create_session", "Start a session"
        # These two name their session in `result_id`.
        UPDATE_SESSION = "update_session", "Change the session"
        DELETE_SESSION = "delete_session", "Delete the session"
        START_DREAM = "start_dream", "Start a dream"
        CANCEL_DREAM = "cancel_dream", "Cancel the dream"

    class State(models.TextChoices):
        PENDING = "pending", "Waiting"
        SENT = "sent", "Under way"
        DONE = "done", "Done"
        SKIPPED = "skipped", "Skipped"
        FAILED = "failed", "Failed"
        HELD = "held", "Held back"
        PUT_BACK = "put_back", "Put back"
        # Not wanted, so it does not count against the plan's aim.
        LEFT_OUT = "left_out", "Left out"

    plan = models.ForeignKey(Plan, related_name="steps", on_delete=models.CASCADE, db_index=False)
    # Other plans that this step serves too, so that their memory is changed once for all.
    also_for = models.ManyToManyField(Plan, related_name="shared_steps")
    # Stages run in order. Within one, each memory's steps run in order and memories in parallel.
    stage = models.IntegerField(default=0)
    # Steps with the same group go or stay together. They run one by one, by stage, at the first one's turn.
    group = models.CharField(max_length=100, default="")
    # The id of the step that this one reverses, after a race made that one wrong.
    puts_back = models.IntegerField(null=True)
    action = models.CharField(max_length=20, choices=Action)
    store_id = models.CharField(max_length=100, default="")
    memory_id = models.CharField(max_length=100, default="")
    # The head that an update or delete was planned on.
    base_id = models.CharField(max_length=100, default="")
    # The version to redact. Empty means the memory's `deleted` version, which may not exist yet.
    version_id = models.CharField(max_length=100, default="")
    # Where the text comes from: a version, then pairs (after, before) of changes to take out of it.
    source_ids = models.JSONField(default=list)
    # The name of a registered function that makes the text and path from the sources, in place of the above.
    transform = models.CharField(max_length=40, default="")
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
        indexes = (
            models.Index(fields=["plan", "state"]),
            models.Index(fields=["plan", "memory_id"]),
            models.Index(fields=["plan", "group"]),
            models.Index(fields=["base_id"]),
        )


class Leftover(models.Model):
    """A place where an ended plan fell short of its aim."""

    plan = models.ForeignKey(Plan, related_name="leftovers", on_delete=models.CASCADE)
    store_id = models.CharField(max_length=100, default="")
    memory_id = models.CharField(max_length=100, default="")
    version_id = models.CharField(max_length=100, default="")
    # A fixed sentence, never a path or text.
    reason = models.TextField()
    # False for one that only reading back from the API showed.
    of_step = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=["store_id", "memory_id"]),)


OPEN_STEPS = (Step.State.PENDING, Step.State.SENT)
SETTLED_STEPS = (Step.State.DONE, Step.State.LEFT_OUT)
