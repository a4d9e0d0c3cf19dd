"""A search's terms, kept briefly so that its results have a URL without them.

On SQLite they have a small file of their own, so that searching never waits for a vacuum or a sync.
"""

from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactText, new_id


class SavedSearch(models.Model):
    LIFETIME = timedelta(minutes=55)

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    user_id = models.IntegerField()
    query = ExactText()
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("search_results", args=[self.id])
