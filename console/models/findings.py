"""What the detectors found, and what people have decided about it. No row here holds text."""

from django.db import models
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
    # The kind's place in KIND_ORDER, so that the most urgent sort first.
    rank = models.SmallIntegerField()
    rule = models.CharField(max_length=80)
    start = models.IntegerField()
    end = models.IntegerField()
    # A keyed hash that every spelling of the value shares.
    digest = models.CharField(max_length=32)

    class Meta:
        indexes = (
            models.Index(fields=["text", "rank", "digest"]),
            models.Index(fields=["rank", "digest", "text"]),
            models.Index(fields=["digest", "text"]),
        )

    @property
    def kind(self) -> str:
        return KIND_ORDER[self.rank]

    @property
    def label(self) -> str:
        return KINDS[self.kind]


class Verdict(models.Model):
    """A decision about a value, wherever it occurs now or later."""

    class State(models.TextChoices):
        DISMISSED = "dismissed"
        FLAGGED = "flagged"

    digest = models.CharField(primary_key=True, max_length=32)
    state = models.CharField(max_length=20, choices=State)
    actor = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
