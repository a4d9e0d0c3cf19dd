"""The audit log. Its rows hold ids and fixed words only."""

from django.db import models
from django.utils import timezone


class AuditEvent(models.Model):
    """Triggers refuse any update or delete. A migration that makes SQLite rebuild the table drops them."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=40)
    outcome = models.CharField(max_length=40)
    store_id = models.CharField(max_length=100, default="")
    memory_id = models.CharField(max_length=100, default="")
    version_id = models.CharField(max_length=100, default="")
    target = models.CharField(max_length=200, default="")
    plan_id = models.CharField(max_length=40, default="")
    reference = models.CharField(max_length=100, default="")
    request_id = models.CharField(max_length=200, default="")
    # Ties a "started" row to its outcome.
    step_id = models.IntegerField(null=True)
    # A fixed word, such as the role that was granted.
    detail = models.CharField(max_length=40, default="")

    class Meta:
        # The trailing columns let a combination of filters be answered from one index.
        indexes = (
            models.Index(fields=["actor", "at", "action", "store_id"], name="audit_by_actor"),
            models.Index(fields=["action", "at", "actor", "store_id"], name="audit_by_action"),
            models.Index(fields=["store_id", "at", "actor", "action"], name="audit_by_store"),
            models.Index(
                fields=["reference", "at", "actor", "action", "store_id"], name="audit_by_reference"
            ),
            models.Index(fields=["memory_id", "at"], name="audit_by_memory"),
            # For an action that is rare among a busy person's or store's rows.
            models.Index(fields=["actor", "action", "at", "store_id"], name="audit_by_actor_action"),
            models.Index(fields=["store_id", "action", "at", "actor"], name="audit_by_store_action"),
            models.Index(fields=["plan_id", "step_id"], name="audit_by_plan"),
        )
