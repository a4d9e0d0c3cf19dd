"""What this feature registers with the core."""

from django.utils import timezone

from console import worker
from console.mirror import scrub
from console.models import SavedSearch
from console.search import services
from console.worker import Phase


@worker.job(Phase.TIDY, rest=10)
def forget_old_searches(wait: float) -> bool:
    stale = SavedSearch.objects.filter(created_at__lt=timezone.now() - SavedSearch.LIFETIME)
    if stale.exists():
        stale.delete()
    return False


@scrub.before_rewrite
def forget_searches_for_purged_text() -> None:
    for query in set(SavedSearch.objects.values_list("query", flat=True)):
        if not services.still_occurs(query):
            SavedSearch.objects.filter(query=query).delete()
