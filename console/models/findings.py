"""What the detectors found, and what people have decided about it. Only a rule holds text.

A digest is a keyed hash that every spelling of a value shares. Whoever has the key can test guesses against
it, so it stays in these tables, and only while some text holds the value. Its columns are of type
text, of which PostgreSQL is told to keep no samples.
"""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactText, new_id
from console.models.mirror import LINK, Text
from console.text import detectors

CUSTOM = "custom"
# Most urgent first.
KINDS = {**detectors.KINDS, CUSTOM: "Own word or pattern"}
KIND_ORDER = list(KINDS)


class Action(models.IntegerChoices):
    """What is done about a finding, the strictest last."""

    # A custom rule's match outside that rule's scope, which is no finding at all.
    NONE = 0
    EXPECTED = 1
    REPORT = 2
    ALERT = 3
    REMOVE = 4


class Rule(models.Model):
    """What is done about one kind of finding, or about its own words or pattern, in some stores and paths."""

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    kind = models.CharField(max_length=40)
    action = models.SmallIntegerField(choices=Action)
    # One a line.
    words = ExactText(default="")
    pattern = ExactText(default="")
    # The scope. An empty condition holds everywhere.
    store_name = ExactText(default="")
    store_metadata = ExactText(default="")
    path = ExactText(default="")
    # Who saved it last. Remove acts with their authority, on what is written after `since`.
    actor = models.CharField(max_length=200)
    since = models.DateTimeField(default=timezone.now)
    saved_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("rule", args=[self.id])

    @property
    def label(self) -> str:
        return KINDS[self.kind]

    @property
    def word_list(self) -> list[str]:
        return list(self.words.splitlines())

    @property
    def conditions(self) -> list[str]:
        return [condition for condition in (self.store_name, self.store_metadata, self.path) if condition]


class Scan(models.Model):
    """The one row that says how far the detectors have come. Texts are numbered as they arrive."""

    rules = models.CharField(max_length=40)
    last_text_id = models.BigIntegerField()
    # Counts the changes to the rules, and to the store details that their scopes depend on.
    revision = models.BigIntegerField(default=0, db_default=0)


class Finding(models.Model):
    """One place in one text. It is purged with the text."""

    text = models.ForeignKey(Text, related_name="findings", db_index=False, **LINK)
    kind = models.CharField(max_length=40)
    # The detector's label, or the id of a custom rule.
    rule = models.CharField(max_length=80)
    start = models.IntegerField()
    end = models.IntegerField()
    digest = models.TextField()
    # The strictest action among the versions that hold the text, and whether it must be worked out again.
    action = models.SmallIntegerField(choices=Action, default=Action.REPORT, db_default=Action.REPORT.value)
    stale = models.BooleanField(default=True, db_default=True)
    # Remove has dealt with the versions written up to here, and has yet to deal with any later ones.
    removed_until = models.DateTimeField(null=True)
    to_remove = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = (
            models.Index(fields=["text", "kind", "digest", "action"], name="finding_by_text"),
            models.Index(fields=["kind", "digest", "text", "action"], name="finding_by_kind"),
            models.Index(fields=["digest", "text"]),
            models.Index(fields=["id"], condition=models.Q(stale=True), name="finding_stale"),
            models.Index(fields=["id"], condition=models.Q(to_remove=True), name="finding_to_remove"),
        )

    @property
    def label(self) -> str:
        return KINDS[self.kind]

    @property
    def urgency(self) -> int:
        """0 for the most urgent kind."""
        return KIND_ORDER.index(self.kind)


class FoundValue(models.Model):
    """A value's random id, which names it in URLs and the audit log and says nothing about it."""

    class Told(models.IntegerChoices):
        NO = 0
        # It is old news, and waits for the summary that ends a first sync or a rescan.
        IN_SUMMARY = 1
        YES = 2

    id = models.CharField(primary_key=True, max_length=32)
    digest = models.TextField()
    told = models.SmallIntegerField(choices=Told, default=Told.NO, db_default=Told.NO.value, db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["digest"], name="one_id_per_value"),)

    def get_absolute_url(self) -> str:
        return reverse("finding", args=[self.id])


class Printed(models.Model):
    """A value in a memory, which `scan --new` has printed."""

    value = models.ForeignKey(FoundValue, models.CASCADE, related_name="+", db_index=False)
    memory_id = models.CharField(max_length=100)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["value", "memory_id"], name="printed_once"),)


class Verdict(models.Model):
    """A decision about a value, wherever it occurs. It lasts until no text holds the value."""

    class State(models.TextChoices):
        DISMISSED = "dismissed"
        FLAGGED = "flagged"

    digest = models.TextField(primary_key=True)
    state = models.CharField(max_length=20, choices=State)
    actor = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
