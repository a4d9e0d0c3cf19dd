"""How much of a store's history the API may soon drop."""

from datetime import timedelta

from django.utils import timezone

from console.api.limits import RETENTION_DAYS
from console.mirror import tree
from console.models import Version


def expiring_this_week(store_id: str) -> int:
    """Versions with text that are past, or within a week of, the API's retention. Current ones stay."""
    cutoff = timezone.now() - timedelta(days=RETENTION_DAYS - 7)
    old = Version.objects.filter(store_id=store_id, created_at__lt=cutoff, sha__isnull=False, expired=False)
    current = tree.live(store_id).filter(updated_at__lt=cutoff, size__isnull=False)
    return max(0, old.count() - current.count())
