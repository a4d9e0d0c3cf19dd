"""What this feature registers with the core."""

from console import worker
from console.mirror import ingest, sessions
from console.plans import guards
from console.watch import checking, guard, lifetime
from console.worker import Phase

guards.register(guard.check_watches)
ingest.on_arrival(lifetime.queue)
sessions.on_seen(checking.check_sessions)


@worker.job(Phase.ANALYSE, rest=1)
def check_arrivals(wait: float) -> bool:
    """In the background it goes a batch at a time. Asked to wait, it finishes."""
    if not wait:
        return checking.check_batch()
    checking.check_new()
    return False


@worker.job(Phase.TIDY, rest=60)
def drop_ended_watches(wait: float) -> bool:
    lifetime.drop_ended()
    return False
