"""Finishes purges: one rewrite of the database's files covers all that came before it."""

from console.db import files, leases
from console.mirror import search
from console.models import SavedSearch, Workspace

_WAIT_SECONDS = 600


def owed() -> bool:
    workspace = Workspace.get()
    return workspace.purges > workspace.scrubbed


def run() -> bool:
    """True once no purged text is left in the files."""
    try:
        with leases.hold("scrub", wait=_WAIT_SECONDS):
            workspace = Workspace.get()
            if workspace.purges <= workspace.scrubbed:
                return True
            _drop_searches_for_purged_text()
            if not files.rewrite():
                return False
            Workspace.objects.update(scrubbed=workspace.purges)
            return True
    except leases.Busy:
        return False


def _drop_searches_for_purged_text() -> None:
    for query in set(SavedSearch.objects.values_list("query", flat=True)):
        if not search.occurs(query):
            SavedSearch.objects.filter(query=query).delete()
