"""Finishes purges: one rewrite of the database's files covers all that came before it."""

from collections.abc import Callable

from django.db.models import F
from django.utils import timezone

from console.db import files, leases
from console.models import Workspace

_WAIT_SECONDS = 600

Hook = Callable[[], None]
_hooks: list[Hook] = []


def before_rewrite(hook: Hook) -> Hook:
    """Registers a function that deletes rows which tell of purged text."""
    _hooks.append(hook)
    return hook


def owed() -> bool:
    """Whether a scrub is due now."""
    workspace = Workspace.get()
    if workspace.purges > workspace.scrubbed:
        return True
    return workspace.scrub_due_at is not None and workspace.scrub_due_at <= timezone.now()


def run() -> bool:
    """True once no purged text is left in the files, even text whose scrub was not due yet."""
    try:
        with leases.hold("scrub", wait=_WAIT_SECONDS):
            Workspace.objects.exclude(scrub_due_at=None).update(purges=F("purges") + 1, scrub_due_at=None)
            workspace = Workspace.get()
            if workspace.purges <= workspace.scrubbed:
                return True
            for hook in _hooks:
                hook()
            if not files.rewrite():
                return False
            Workspace.objects.update(scrubbed=workspace.purges)
            return True
    except leases.Busy:
        return False
