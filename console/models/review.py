"""How far the team has reviewed each memory."""

from django.db import models

from console.models.mirror import Memory


class Review(models.Model):
    """How far a memory has been reviewed. Without a row, that is up to when the copy was started."""

    memory = models.OneToOneField(Memory, primary_key=True, on_delete=models.CASCADE, db_constraint=False)
    # Empty if no version is known from that time.
    version_id = models.CharField(max_length=100)
    through = models.DateTimeField()
    deletion_seen = models.BooleanField(default=False)
    # What undoing the last acceptance goes back to.
    earlier_version_id = models.CharField(max_length=100, default="")
    earlier_through = models.DateTimeField(null=True)


class LookBack(models.Model):
    """Exists once the inbox has been given the changes from just before the copy was started."""
