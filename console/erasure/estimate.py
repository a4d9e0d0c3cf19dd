"""How long erasing and verifying take, which on a rate budget is a matter of counting calls."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.conf import settings

from console.erasure import reading
from console.erasure.person import work
from console.erasure.retention import Retention
from console.models import Match, Session, Store
from console.models.erasure import BatchRow

_PER_LISTING = 100
# A bucket refills with nine tenths of the budget.
_USABLE_SHARE = 0.9
# A place is read before its change, and its history after.
_READS_PER_PLACE = 2


@dataclass(frozen=True)
class Estimate:
    stores: int
    reads: int
    writes: int
    reads_per_minute: int
    writes_per_minute: int

    @property
    def minutes(self) -> int:
        """If nothing else spends the budget meanwhile."""
        at_full_rate = self.reads / self.reads_per_minute + self.writes / self.writes_per_minute
        return math.ceil(at_full_rate / _USABLE_SHARE)


def of(matches: Sequence[Match]) -> Estimate:
    """For these changes, and one pass over every store."""
    changed = Retention().unheld(matches)
    affected = {match.store_id for match in changed if match.store_id and not match.deletes_store}
    return _of_totals(work.totals(changed), places=len(changed), affected_stores=len(affected))


def of_batch(rows: Sequence[BatchRow], totals: work.Totals) -> Estimate:
    """A memory that several requests clean is written once, and most of its versions are the same for all."""
    redactions = defaultdict(list)
    for row in rows:
        for memory_id, count in row.get("cleaned", {}).items():
            redactions[memory_id].append(count)
    writes_saved = sum(len(counts) - 1 for counts in redactions.values())
    redactions_saved = sum(sum(counts) - max(counts) for counts in redactions.values())
    merged = replace(
        totals,
        memories_cleaned=totals.memories_cleaned - writes_saved,
        versions_redacted=totals.versions_redacted - redactions_saved,
    )
    return _of_totals(
        merged,
        places=sum(row["places"] for row in rows) - writes_saved,
        affected_stores=len({store_id for row in rows for store_id in row["store_ids"]}),
    )


def _of_totals(totals: work.Totals, *, places: int, affected_stores: int) -> Estimate:
    stores = max(0, Store.objects.count() - totals.stores_deleted)
    listings = math.ceil(stores / _PER_LISTING) + math.ceil(Session.objects.count() / _PER_LISTING)
    writes = (
        totals.stores_deleted
        + totals.stores_cleaned
        + totals.memories_deleted
        + totals.memories_cleaned
        + totals.versions_redacted
        + totals.sessions_cleaned
        + totals.sessions_deleted
    )
    # A store is deleted without being read.
    before_and_after = _READS_PER_PLACE * (places - totals.stores_deleted)
    reads = listings + reading.calls_for_pass(stores, affected_stores) + before_and_after
    return Estimate(
        stores, reads, writes, settings.CONSOLE_READS_PER_MINUTE, settings.CONSOLE_WRITES_PER_MINUTE
    )
