"""The watch over an erasure, and what it has yet to check. No row here holds text."""

from typing import NotRequired, TypedDict

from django.db import models
from django.utils import timezone

from console.models.erasure import Erasure

DEFAULT_DAYS = 90


class Sighting(TypedDict):
    store_id: str
    # Empty for a store's own details.
    version_id: str
    # For a session's title or metadata. The other ids are then empty.
    session_id: NotRequired[str]
    # Whether the identifiers have been recalled since, so that a follow-up or a check knows of it.
    is_recalled: bool


class Watch(models.Model):
    erasure = models.OneToOneField(Erasure, primary_key=True, related_name="watch", on_delete=models.CASCADE)
    # How long it is to last once the erasure has ended. Zero declines it.
    days = models.IntegerField(default=DEFAULT_DAYS)
    # What reaches the mirror from this moment on is checked. None until the erasure has ended.
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    # Who last changed how long it lasts.
    changed_by = models.CharField(max_length=200, default="")
    # The fingerprints and the officer's answers, unreadable without the watch key. None once it is over.
    sealed = models.BinaryField(null=True)
    # Random, and new with each change to `sealed`, so that a process knows when to read that again.
    edition = models.BigIntegerField(default=0)
    # Tells whether a key is the one that it was sealed with.
    key_id = models.CharField(max_length=32, default="")
    # Since when versions have gone unchecked for want of the key.
    lapsed_at = models.DateTimeField(null=True)
    reappeared_at = models.DateTimeField(null=True)
    # What has set it off since it was last cleared.
    sightings: "models.JSONField[list[Sighting], list[Sighting]]" = models.JSONField(default=list)

    class Meta:
        # Each check asks whether any watch has changed, which must not read their fingerprints.
        indexes = (models.Index(fields=["until", "key_id", "lapsed_at", "edition"], name="watch_running"),)


class Unchecked(models.Model):
    """A version or, without a version id, a store's details, which reached the mirror during a watch."""

    store_id = models.CharField(max_length=100)
    version_id = models.CharField(max_length=100, default="")
    # The one case whose watch is to check it. Empty means every watch.
    case_id = models.CharField(max_length=40, default="")
    at = models.DateTimeField(default=timezone.now)
