"""The local copy of the workspace.

`console.mirror` alone writes these rows, one transaction at a time, and keeps their links whole.
The links carry no database constraint, so that tables can be purged and rewritten in bulk.
"""

from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.models.fields import ExactJSON, ExactText

LINK: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class Workspace(models.Model):
    """The one row that describes the whole copy."""

    is_sandbox = models.BooleanField()
    # The `anthropic-workspace-id` that this database is bound to. Empty until the API has named one.
    api_id = models.CharField(max_length=100, default="", db_default="")
    # A keyed hash of the last API address and key that were shown to reach that workspace.
    key_fingerprint = models.CharField(max_length=64, default="", db_default="")
    started_at = models.DateTimeField(null=True)
    listed_at = models.DateTimeField(null=True)
    list_due_at = models.DateTimeField(default=timezone.now)
    list_error = models.TextField(default="")
    list_failed_at = models.DateTimeField(null=True)
    all_vanished = models.BooleanField(default=False)
    sessions_cursor = models.DateTimeField(null=True)
    sessions_due_at = models.DateTimeField(default=timezone.now)
    running_due_at = models.DateTimeField(null=True)
    # When a version that was known to exist was last missing from a listing.
    listed_late_at = models.DateTimeField(null=True)
    # A scrub is owed while more purges have happened than the last scrub covered.
    purges = models.BigIntegerField(default=0)
    scrubbed = models.BigIntegerField(default=0)
    # When a scrub falls due for text that only went out of date.
    scrub_due_at = models.DateTimeField(null=True)

    @classmethod
    def get(cls) -> Self:
        return cls.objects.get_or_create(pk=1, defaults={"is_sandbox": settings.CONSOLE_SANDBOX})[0]


class Store(models.Model):
    id = models.CharField(primary_key=True, max_length=100)
    name = models.TextField()
    description = ExactText()
    metadata = ExactJSON()
    form = models.TextField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    archived_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField()

    memory_count = models.IntegerField(default=0)
    last_write_at = models.DateTimeField(null=True)
    exported_at = models.DateTimeField(null=True)
    # When the console last learnt that a session which can write here was at work.
    session_at = models.DateTimeField(null=True, db_index=True)

    heads_synced = models.BooleanField(default=False)
    history_synced = models.BooleanField(default=False)
    # By the server's clock: every version up to here, late arrivals aside, has been read.
    cursor = models.DateTimeField(null=True)
    caught_up_at = models.DateTimeField(null=True)
    reconciled_at = models.DateTimeField(null=True)
    tried_at = models.DateTimeField(null=True)
    error = models.TextField(default="")

    def get_absolute_url(self) -> str:
        return reverse("store", args=[self.id])

    @property
    def synced(self) -> bool:
        return self.heads_synced and self.history_synced

    @property
    def is_incomplete(self) -> bool:
        """Whether the local copy may lack something, as it is still being read or could not be."""
        return bool(self.error) or not self.synced

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """For templates, where a metadata key named `items` would hide the method."""
        return sorted(self.metadata.items())

    @property
    def texts(self) -> list[str]:
        """Everything about the store itself that people wrote."""
        return [self.name, self.description, *(text for pair in self.metadata.items() for text in pair)]


class Tombstone(models.Model):
    """A deleted store. A redacted version needs none: its own row stays and says so."""

    store_id = models.CharField(primary_key=True, max_length=100)


class Window(models.Model):
    """A stretch of a store's history that the first sync has yet to read. None is unbounded."""

    store = models.ForeignKey(Store, **LINK)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)


class Text(models.Model):
    """A content or a path, stored once."""

    key = models.CharField(max_length=80, unique=True)
    is_path = models.BooleanField()
    content = ExactText()


class ContentIndex(models.Model):
    """A content as it is searched: without case, accents or punctuation."""

    text = models.OneToOneField(Text, primary_key=True, related_name="content_index", **LINK)
    form = models.TextField()
    # Each kind of punctuation that it has, once. It allows null so that SQLite could add it in place.
    symbols = ExactText(null=True)


class PathIndex(models.Model):
    """A path as it is searched."""

    text = models.OneToOneField(Text, primary_key=True, related_name="path_index", **LINK)
    form = models.TextField()
    symbols = ExactText(null=True)


class Memory(models.Model):
    id = models.CharField(primary_key=True, max_length=100)
    store = models.ForeignKey(Store, related_name="memories", db_index=False, **LINK)
    # The last version that had text. It can be missing once the memory is deleted.
    head = models.ForeignKey("Version", null=True, related_name="heads", **LINK)
    path = models.TextField(null=True)
    folder = models.TextField(null=True)
    form = models.TextField(null=True)
    sha = models.CharField(max_length=64, null=True)
    size = models.IntegerField(null=True)
    updated_at = models.DateTimeField()
    deleted_at = models.DateTimeField(null=True)
    deleted_by = models.CharField(max_length=200, default="")
    # The versions alone do not say which is the head, so the API has to be asked.
    unsure = models.BooleanField(default=False)
    # The time of the newest version that was seen to expire. Up to here, the history may have gaps.
    expired_until = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=["store", "deleted_at", "folder", "path"]),
            # The last two columns let stores be compared from the index alone.
            models.Index(fields=["store", "path", "deleted_at", "sha"]),
            models.Index(fields=["updated_at"]),
            models.Index(fields=["store"], condition=models.Q(unsure=True), name="memory_unsure"),
        )

    def get_absolute_url(self) -> str:
        return reverse("memory", args=[self.store_id, self.id])

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] if self.path else "(redacted path)"


def _shortcut(to: type[models.Model], through: str) -> Any:
    return models.ForeignObject(to, models.DO_NOTHING, [through], ["text"], null=True, related_name="+")


class Version(models.Model):
    # The filter for what `is_current` says of one row.
    CURRENT = models.Q(memory__head_id=models.F("id"), memory__deleted_at=None)

    id = models.CharField(primary_key=True, max_length=100)
    store = models.ForeignKey(Store, related_name="versions", db_index=False, **LINK)
    memory = models.ForeignKey(Memory, related_name="versions", db_index=False, **LINK)
    operation = models.CharField(max_length=40)
    path = models.TextField(null=True)
    path_text = models.ForeignKey(Text, null=True, related_name="path_versions", **LINK)
    sha = models.CharField(max_length=64, null=True)
    size = models.IntegerField(null=True)
    text = models.ForeignKey(Text, null=True, related_name="versions", **LINK)
    # Joins without a column of their own, which spare a search the detour through the texts.
    content_index = _shortcut(ContentIndex, "text")
    path_index = _shortcut(PathIndex, "path_text")
    created_at = models.DateTimeField()
    actor_type = models.CharField(max_length=60)
    actor_id = models.CharField(max_length=100)
    # False while the version is known only as a memory's head, without its author.
    listed = models.BooleanField()
    seen_at = models.DateTimeField()

    redacted_at = models.DateTimeField(null=True)
    redactor_type = models.CharField(max_length=60, db_default="")
    redactor_id = models.CharField(max_length=100, db_default="")

    # What only the console knows.
    written_by = models.CharField(max_length=200, db_default="")
    redacted_by = models.CharField(max_length=200, db_default="")
    reference = models.CharField(max_length=100, db_default="")
    # The trash: the row outlives the API's copy until then, marked as expired.
    kept_until = models.DateTimeField(null=True)
    expired = models.BooleanField(db_default=False)

    class Meta:
        indexes = (
            models.Index(fields=["store", "created_at"]),
            models.Index(fields=["store", "operation", "created_at"]),
            models.Index(fields=["memory", "created_at"]),
            models.Index(fields=["created_at"]),
            models.Index(fields=["store", "actor_id", "actor_type"]),
            models.Index(fields=["actor_id", "created_at"]),
            models.Index(
                fields=["store"], condition=models.Q(sha__isnull=False, text=None), name="version_unfetched"
            ),
            models.Index(
                fields=["kept_until"], condition=models.Q(kept_until__isnull=False), name="version_trash"
            ),
        )

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.store_id, self.memory_id, self.id])

    @property
    def is_current(self) -> bool:
        """Whether this is the head of a live memory. For a list, use `select_related("memory")`."""
        return self.memory.head_id == self.id and self.memory.deleted_at is None

    @property
    def content(self) -> str | None:
        """The mirrored text. For an old version, use it only after `mirror.live.checked`."""
        return self.text.content if self.text else None

    @property
    def may_expire_at(self) -> datetime:
        return self.created_at + timedelta(days=RETENTION_DAYS)


class Session(models.Model):
    id = models.CharField(primary_key=True, max_length=100)
    title = ExactText(default="")
    agent_id = models.CharField(max_length=100, default="")
    agent_name = ExactText(default="")
    status = models.CharField(max_length=40, default="", db_index=True)
    created_at = models.DateTimeField(null=True, db_index=True)
    updated_at = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)
    gone = models.BooleanField(default=False)
    # An erasure matched the title or a mount path, so neither is ever cached again.
    erased = models.BooleanField(default=False)
    # When the title and mount paths were copied from the API. None once they have been dropped.
    copied_at = models.DateTimeField(null=True, default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.id])


class Attachment(models.Model):
    session = models.ForeignKey(Session, related_name="attachments", **LINK)
    store = models.ForeignKey(Store, related_name="attachments", **LINK)
    access = models.CharField(max_length=40)
    mount_path = ExactText(default="")
