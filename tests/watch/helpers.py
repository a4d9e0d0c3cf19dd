from console import worker
from console.models import Erasure
from tests.erasure.people import NAME, erase
from tests.support import synced


def erased(writer, *flags):
    """A finished erasure of `TERMS`, which had one memory to clean."""
    writer.put("/notes.md", f"Ask {NAME} first.\n")
    assert erase(*flags)["status"] == "complete"
    return Erasure.objects.get()


def caught_up():
    """Syncs, and lets the worker check what is new and take any follow-up to its preview."""
    synced()
    worker.once(worker.Phase.ANALYSE)
    worker.once(worker.Phase.CHANGE)
