"""Legal holds, and the stores and memories that they cover."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactJSON, ExactText, new_id


class Hold(models.Model):
    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    reference = models.CharField(max_length=100)
    placed_by = models.CharField(max_length=200)
    placed_at = models.DateTimeField(default=timezone.now)
    released_by = models.CharField(max_length=200, default="")
    released_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("hold", args=[self.id])


class HeldPlace(models.Model):
    """A memory or, without a memory id, a whole store. The row outlives the store and the hold's release."""

    hold = models.ForeignKey(Hold, related_name="places", on_delete=models.CASCADE)
    store_id = models.CharField(max_length=100, db_index=True)
    memory_id = models.CharField(max_length=100, default="")
    added_at = models.DateTimeField(default=timezone.now)
    # What was done outside the console while the hold was in force.
    versions_redacted = models.IntegerField(default=0)
    store_deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["hold", "store_id", "memory_id"], name="one_held_place"),
        )


class EarlierDetails(models.Model):
    """What a held store was called and described as, until it was changed. It goes with the last hold."""

    store_id = models.CharField(max_length=100, db_index=True)
    name = ExactText()
    description = ExactText()
    metadata = ExactJSON()
    replaced_at = models.DateTimeField(default=timezone.now)

    @property
    def texts(self) -> list[str]:
        return [self.name, self.description, *self.metadata, *self.metadata.values()]
