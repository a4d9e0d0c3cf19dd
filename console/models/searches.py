"""A search's terms, kept briefly so that its results have a URL without them."""

from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from console.models.fields import ExactText, new_id
from console.models.people import User


class SavedSearch(models.Model):
    LIFETIME = timedelta(minutes=55)

    id = models.CharField(primary_key=True, max_length=40, default=new_id)
    user = models.ForeignKey(User, on_delete=models.CASCADE)
    query = ExactText()
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("search_results", args=[self.id])
