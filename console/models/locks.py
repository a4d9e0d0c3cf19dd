"""Rows through which processes share the rate budget and the work. They hold ids only."""

from django.db import models


class Bucket(models.Model):
    """One share of the rate budget. Times are Unix seconds."""

    name = models.CharField(primary_key=True, max_length=20)
    full_at = models.FloatField(default=0)
    minute = models.BigIntegerField(default=0)
    calls = models.IntegerField(default=0)
    calls_before = models.IntegerField(default=0)


class Outage(models.Model):
    """The one row that exists while calls to the API are failing. Times are Unix seconds."""

    since = models.FloatField()
    failed_at = models.FloatField()
    # False while the failures may still be a blip, or the fault of one store.
    confirmed = models.BooleanField(default=False)
    check_began_at = models.FloatField(null=True)
    # Nobody else checks before then.
    next_check_at = models.FloatField(default=0)


class Lease(models.Model):
    name = models.CharField(primary_key=True, max_length=200)
    token = models.CharField(max_length=40)
    until = models.DateTimeField()


class StoreVisit(models.Model):
    """When someone last had a store open."""

    store_id = models.CharField(primary_key=True, max_length=100)
    at = models.DateTimeField()
