"""What this feature registers with the core."""

from django.utils import timezone

from console import worker
from console.models import SavedSearch
from console.worker import Phase


@worker.job(Phase.TIDY, rest=10)
def forget_old_searches(wait: float) -> bool:
    stale = SavedSearch.objects.filter(created_at__lt=timezone.now() - SavedSearch.LIFETIME)
    if stale.exists():
        stale.delete()
    return False
