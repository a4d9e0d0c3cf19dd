"""What the detectors found, and what people have decided about it. No row here holds text.

A digest is a keyed hash that every spelling of a value shares. Whoever has the key can test guesses against
it, so it stays in these tables, and only while some text holds the value. Its columns are of type
text, of which PostgreSQL is told to keep no samples.
"""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.mirror import LINK, Text
from console.text.detectors import KINDS

KIND_ORDER = list(KINDS)


class Scan(models.Model):
    """The one row that says how far the detectors have come. Texts are numbered as they arrive."""

    rules = models.CharField(max_length=40)
    last_text_id = models.BigIntegerField()


class Finding(models.Model):
    """One place in one text. It is purged with the text."""

    text = models.ForeignKey(Text, related_name="findings", db_index=False, **LINK)
    kind = models.CharField(max_length=40)
    rule = models.CharField(max_length=80)
    start = models.IntegerField()
    end = models.IntegerField()
    digest = models.TextField()

    class Meta:
        indexes = (
            models.Index(fields=["text", "kind", "digest"], name="finding_by_text"),
            models.Index(fields=["kind", "digest", "text"], name="finding_by_kind"),
            models.Index(fields=["digest", "text"]),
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

    id = models.CharField(primary_key=True, max_length=32)
    digest = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["digest"], name="one_id_per_value"),)

    def get_absolute_url(self) -> str:
        return reverse("finding", args=[self.id])


class Verdict(models.Model):
    """A decision about a value, wherever it occurs. It lasts until no text holds the value."""

    class State(models.TextChoices):
        DISMISSED = "dismissed"
        FLAGGED = "flagged"

    digest = models.TextField(primary_key=True)
    state = models.CharField(max_length=20, choices=State)
    actor = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
