"""Erasure cases and privacy requests, and what was decided about each place."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactJSON, ExactText, new_id
from console.models.plans import Plan, Step


class Flags(TypedDict, total=False):
    """A command's options, which make the case's decisions in place of a person."""

    apply: bool
    delete_named: bool
    delete_archived: bool
    delete_stores: bool
    # "erase", "leave", or empty to answer nothing.
    possible: str
    # If nothing matches, the case closes without anyone having to confirm that.
    may_be_absent: bool


class Download(TypedDict):
    """The last time that a person's document was downloaded."""

    at: str
    as_of: str
    complete: bool
    passages: int
    struck: int


class BatchRow(TypedDict):
    """What Approve together shows of a request. Ids and counts, never text."""

    # Stands for what is shown, so that approving covers only that.
    seen: str
    totals: dict[str, int]
    places: int
    # The stores that are changed and stay.
    store_ids: list[str]
    # For each memory that is cleaned and stays, how many of its versions are redacted.
    cleaned: NotRequired[dict[str, int]]
    open_questions: int
    identifiers_without_hit: int
    nothing_matched: bool
    # An approval was refused, as it was given for another row than this.
    was_stale: NotRequired[bool]
    # The search met an internal error, so the counts say nothing.
    has_failed: NotRequired[bool]


class CaseFacts(TypedDict, total=False):
    """Ids, times and counts gathered on the way to the receipt. Never text."""

    flags: Flags
    # How many previews there have been, and how much the last one covered.
    previews: int
    read: int
    unread: dict[str, str]
    list_error: str
    sessions_unread: bool
    as_of: str
    near_misses: list[str]
    near_miss_count: int
    # The memories whose edit by hand could not be saved before this preview.
    edits_lost: list[str]
    # The most places that each term or identifier was seen in, by its position or its key.
    per_term: dict[str, int]
    # The keys of the questions that were open at the last approval.
    asked: list[str]
    # By memory, any choice other than to erase what is surely theirs, as of the last approval.
    memory_choices: dict[str, str]
    # The person's stores whose sessions have been asked for.
    sessions_read: list[str]
    # Who approved, if an admin had to approve after them, and how many times an admin was asked.
    officer: str
    admin_requests: int
    # When the pass over all stores began, and whether the affected ones have been reconciled since.
    pass_at: str
    reconciled: bool
    store_trouble_since: str
    # When the first changes ended, and the dreams from before then that the case has waited for.
    erased_at: str
    dreams: list[str]
    checker: str
    # Its identifiers are to come from the watch, or have.
    to_recall: bool
    recalled: bool
    # A legal hold under which it retained something has been released.
    hold_released: bool
    download: Download
    # A command matched nothing, which may have been a typing error.
    needs_confirming: bool
    # The case that it follows could not search everywhere, and may have looked for something else.
    leaves_earlier_open: bool


class Erasure(models.Model):
    """A case."""

    class Type(models.TextChoices):
        TEXT = "text", "Erase text"
        PERSON = "erase", "Erase a person"
        ACCESS = "access", "Access request"

    class State(models.TextChoices):
        SEARCHING = "searching", "Searching"
        PREVIEW = "preview", "Waiting for a decision"
        APPROVAL = "approval", "Waiting for an admin"
        ERASING = "erasing", "Erasing"
        VERIFYING = "verifying", "Verifying"
        CHECKING = "checking", "Checking again"
        FINISHED = "finished", "Finished"
        ANSWERED = "answered", "Answered"
        CANCELLED = "cancelled", "Cancelled"

    # The states in which the console has work to do, and those in which nobody has.
    MOVING = (State.SEARCHING, State.ERASING, State.VERIFYING, State.CHECKING)
    ENDED = (State.FINISHED, State.ANSWERED, State.CANCELLED)

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    reference = models.CharField(max_length=100, db_index=True)
    type = models.CharField(max_length=20, choices=Type, default=Type.TEXT)
    received_on = models.DateField(null=True)
    due_on = models.DateField(null=True)
    # The case that this one takes up again.
    follows = models.ForeignKey("self", null=True, related_name="follow_ups", on_delete=models.SET_NULL)
    actor = models.CharField(max_length=200)
    state = models.CharField(max_length=20, choices=State, default=State.SEARCHING, db_index=True)
    # Store ids. Empty means every store.
    scope = models.JSONField(default=list)

    # Wiped when the case ends. Text has terms, and a person has the rest.
    terms = ExactJSON(default=list)
    person = ExactJSON(default=dict)
    answers = models.JSONField(default=dict)
    # What was known at the last approval, and the sessions that the API showed to name the person.
    dossier = ExactJSON(default=dict)
    sessions = ExactJSON(default=list)
    # What outlasts the wipe, for checks and follow-ups: ids and positions.
    memo = models.JSONField(default=dict)

    plans = models.ManyToManyField(Plan, related_name="erasures")
    facts: "models.JSONField[CaseFacts, CaseFacts]" = models.JSONField(default=dict)
    receipt = models.JSONField(null=True)
    # For Approve together: its row, and who approved which row. Any change to the case drops both.
    batch_row: "models.JSONField[BatchRow | None, BatchRow | None]" = models.JSONField(null=True)
    batch_row_at = models.DateTimeField(null=True)
    batch_approver = models.CharField(max_length=200, default="")
    batch_seen = models.CharField(max_length=64, default="")
    # A label, and how many of how many.
    progress = models.JSONField(default=list)
    stopped = models.BooleanField(default=False)
    # Why it cannot go on, and when it tries again. `waiting_since` is set only in an outage.
    waiting_reason = models.TextField(default="")
    waiting_since = models.DateTimeField(null=True)
    resume_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("erasure", args=[self.id])

    @property
    def steps(self) -> models.QuerySet[Step]:
        return self.steps_of([self])

    @staticmethod
    def steps_of(cases: Sequence["Erasure"]) -> models.QuerySet[Step]:
        """Their plans' steps, and those that another case's plan made for them too."""
        own = Step.objects.filter(plan__erasures__in=cases).values("id")
        shared = Step.objects.filter(also_for__erasures__in=cases).values("id")
        return Step.objects.filter(id__in=own.union(shared))

    @property
    def edits_left_to_a_person(self) -> list[str]:
        """A command cannot choose anew for a memory whose edit by hand was lost."""
        lost: list[str] = self.facts.get("edits_lost", [])
        return lost if "flags" in self.facts else []

    @property
    def is_about_person(self) -> bool:
        return self.type != self.Type.TEXT


class StoresRead(models.Model):
    """The stores that a pass read, for the receipts that share it. The key is a hash of their ids."""

    key = models.CharField(primary_key=True, max_length=64)
    store_ids = models.JSONField()


class Match(models.Model):
    """A memory that is affected. Without a memory id, it is a store itself, or a session."""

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
    session_id = models.CharField(max_length=100, default="")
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
            models.UniqueConstraint(
                fields=["erasure", "store_id", "memory_id", "session_id"], name="one_match_a_place"
            ),
        )

    @property
    def place(self) -> tuple[str, str, str]:
        return self.store_id, self.memory_id, self.session_id

    @property
    def is_store(self) -> bool:
        return not self.memory_id and not self.session_id

    @property
    def lost_its_edit(self) -> bool:
        return self.memory_id in self.erasure.facts.get("edits_lost", ())

    @property
    def deletes_store(self) -> bool:
        return self.is_store and self.choice == self.Choice.DELETE

    @property
    def redacts_everything(self) -> bool:
        """Whether every version of the memory goes, with or without a term in it."""
        return bool(self.memory_id) and self.named and self.choice == self.Choice.DELETE

    @property
    def needs_admin(self) -> bool:
        return not self.memory_id and self.choice == self.Choice.DELETE
