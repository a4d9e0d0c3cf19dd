"""How time and memory grow from 100,000 to 1,000,000 versions, with no latency."""

from tests.bench.lab import Row
from tests.bench.suites.searching import time_searches

_GROWTH_ALLOWED = {
    "First sync time, s": 12,
    "First sync memory, MB": 1.5,
    "Slowest search, ms": 12,
    "Search memory, MB": 1.5,
}


def measure(labs):
    large = _figures(labs.sized("large"))
    lab = labs.new()
    for _ in range(10):
        lab.fill(memories=10_000, versions=10, rare=1)
    huge = _figures(lab.synced())
    for (name, limit), before, after in zip(_GROWTH_ALLOWED.items(), large, huge, strict=True):
        measured = f"{before:,.0f} to {after:,.0f}: {after / before:.1f}x"
        yield Row(f"{name}, 100,000 to 1,000,000 versions", measured, f"≤ {limit}x", after / before <= limit)


def _figures(lab):
    with lab.serving() as site:
        slowest = max(time_searches(lab, site, runs=10).values())
        return lab.first_sync.seconds, lab.first_sync.peak_mb, slowest, site.peak_mb
