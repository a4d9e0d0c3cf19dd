"""What this feature registers with the core."""

from console import worker
from console.links import index, mending
from console.mirror import purge
from console.models import Store
from console.plans import sources
from console.worker import Phase

sources.transform(mending.TRANSFORM)(mending.transform)
purge.on_store_deletion(index.forget_store)


@worker.job(Phase.ANALYSE, rest=60)
def read_links(wait: float) -> bool:
    """A smaller store is read when a page asks."""
    large = Store.objects.filter(heads_synced=True, memory_count__gt=index.READ_FOR_A_PAGE)
    for store_id in list(large.values_list("id", flat=True)):
        index.refresh(store_id)
    return False
