from django.utils import timezone

from console import worker
from console.models import Erasure
from console.watch import services as watch
from tests.erasure.people import NAME, TERMS, erase
from tests.support import synced


def erased(writer, *flags):
    """A finished erasure of `TERMS`, which had one memory to clean."""
    writer.put("/notes.md", f"Ask {NAME} first.\n")
    assert erase(*flags)["status"] == "complete"
    watch.begin(Erasure.objects.get(), since=timezone.now(), terms=TERMS.splitlines())  # INTERIM
    return Erasure.objects.get()


def caught_up():
    """Syncs, and lets the worker check what is new and take any follow-up to its preview."""
    synced()
    worker.once(worker.Phase.ANALYSE)
    worker.once(worker.Phase.CHANGE)
