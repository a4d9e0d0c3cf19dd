"""What this feature registers with the core."""

from contextlib import suppress
from functools import partial

from console import worker
from console.alerts import causes, inbox, sending
from console.db import leases
from console.models import Role
from console.web import navigation
from console.worker import Phase

for _role in (Role.VIEWER, Role.EDITOR, Role.COMPLIANCE):
    navigation.badge(f"alerts_for_{_role.label}")(partial(inbox.unseen_ids, _role))


@worker.job(Phase.TIDY, rest=20)
def look_for_trouble(wait: float) -> bool:
    causes.check_stores()
    causes.check_sync()
    causes.check_work()
    return False


@worker.job(Phase.TIDY, rest=2)
def send(wait: float) -> bool:
    """A worker that runs only once has no later chance, and so waits for nothing."""
    if sending.has_work():
        with suppress(leases.Busy), leases.hold("job:send_alerts", wait=wait):
            sending.release(at_once=bool(wait))
            sending.deliver(at_once=bool(wait))
    return False


@worker.job(Phase.TIDY, rest=3600)
def drop_old_alerts(wait: float) -> bool:
    sending.drop_old()
    return False
