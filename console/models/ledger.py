"""Rows that even a reading page writes. They hold ids only.

On SQLite they live in a file of their own, so that a vacuum or a sync never makes a page wait.
"""

from typing import Any

from django.conf import settings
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
            models.Index(fields=["step_id"], name="audit_by_step", condition=models.Q(step_id__isnull=False)),
            models.Index(fields=["actor", "at"], name="audit_sign_ins", condition=models.Q(action="sign_in")),
        )


class Bucket(models.Model):
    """One share of the rate budget. Times are Unix seconds."""

    name = models.CharField(primary_key=True, max_length=20)
    full_at = models.FloatField(default=0)
    minute = models.BigIntegerField(default=0)
    calls = models.IntegerField(default=0)
    calls_before = models.IntegerField(default=0)


class Lease(models.Model):
    name = models.CharField(primary_key=True, max_length=200)
    token = models.CharField(max_length=40)
    until = models.DateTimeField()


class Attention(models.Model):
    """When someone last had a store open."""

    store_id = models.CharField(primary_key=True, max_length=100)
    at = models.DateTimeField()


class Router:
    APPS = frozenset({"sessions", "axes"})
    NAMES = frozenset({"auditevent", "bucket", "lease", "attention"})

    def _alias(self, app_label: str, model_name: str | None) -> str:
        in_ledger = app_label in self.APPS or (app_label == "console" and model_name in self.NAMES)
        alias = "ledger" if in_ledger else "searches" if model_name == "savedsearch" else "default"
        return alias if alias in settings.DATABASES else "default"

    def db_for_read(self, model: type[models.Model], **hints: Any) -> str:
        return self._alias(model._meta.app_label, model._meta.model_name)

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, model_name: str | None = None, **hints: Any) -> bool:
        return db == self._alias(app_label, model_name)
