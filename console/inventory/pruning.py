"""Deleting old memories across stores."""

from console.cleanup import services as cleanup
from console.inventory import counting, gaps
from console.models.findings import KINDS
from console.plans.draft import Draft

ANY = "any"


def prune(*, older_than: int, kind: str) -> Draft:
    """Those that hold a kind of finding now, or with `ANY` all that are old enough."""
    if kind == ANY:
        return cleanup.prune_across_stores(older_than=older_than)
    # Before the search, as a text that is scanned during it would be missed.
    incomplete = not gaps.now().complete
    return cleanup.prune_across_stores(
        older_than=older_than,
        among=counting.memories_holding(kind),
        holding=KINDS[kind],
        incomplete=incomplete,
    )
