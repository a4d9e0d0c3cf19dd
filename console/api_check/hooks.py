"""What this feature registers with the core."""

from console import worker
from console.api_check import services, throwaway
from console.mirror import ingest
from console.worker import Phase

# A store that is never copied can cause no inbox item, finding or alert.
ingest.ignores(throwaway.among)


@worker.job(Phase.CHANGE, rest=2)
def run_waiting_check(wait: float) -> bool:
    services.run_waiting(wait)
    return False


@worker.job(Phase.TIDY, rest=60)
def delete_left_stores(wait: float) -> bool:
    services.tidy_up(wait)
    return False
