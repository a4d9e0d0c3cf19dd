"""Search as a page and as a command, and how time and memory grow with the workspace."""

from tests.bench.data import COMMON, RARE
from tests.bench.lab import Row, at_most


def measure(labs):
    for size in ("small", "large", "wide"):
        lab = getattr(labs, size)
        with lab.serving() as site:
            for what, took in _searches(lab, site).items():
                yield at_most(f"Search page, {what}, {size}", took, 250, "ms")
            if size == "large":
                yield at_most("Memory of `serve` while searching, large", site.peak_mb, 200, "MB")
        ran = lab.run("search", "--history", stdin=RARE)
        yield Row(f"`search`, with its catch-up, {size}", f"{ran.seconds:.1f} s, {ran.calls:,} calls")
    yield at_most("Memory of a first sync, large", labs.large.first_sync.peak_mb, 200, "MB")
    ran = labs.large.run("search", "--history", "--json", stdin=COMMON)
    yield Row(
        f"`search` listing {ran.out.count('memver_'):,} versions",
        f"{ran.seconds:.1f} s, {ran.peak_mb:.0f} MB",
    )
    if labs.options.huge:
        yield from _tenfold(labs)


def _searches(lab, site, runs=30):
    words = lab.prose.words
    queries = {
        "rare term": lambda _: RARE,
        "no match": lambda number: f"zzqx{number}",
        "either of two rare terms": lambda number: f"{RARE} OR zzqx{number}",
        "a symbol that is nowhere": lambda _: "$",
        "term in everything": lambda _: "the",
        "two middling words": lambda number: f"{words[300 + number]} {words[400 + number]}",
    }
    found = {
        what: site.p95_ms(lambda n, query=query: site.post("/search/", q=query(n), history="on"), runs)
        for what, query in queries.items()
    }
    return found | {"current text only": site.p95_ms(lambda n: site.post("/search/", q=words[n * 90]), runs)}


def _tenfold(labs):
    huge = labs.new()
    for _ in range(10):
        huge.fill(memories=10_000, versions=10, rare=1)
    figures = []
    for lab in (labs.large, huge.synced()):
        with lab.serving() as site:
            slowest = max(_searches(lab, site, runs=10).values())
            figures.append((lab.first_sync.seconds, lab.first_sync.peak_mb, slowest, site.peak_mb))
    names = ("First sync time, s", "First sync memory, MB", "Slowest search, ms", "Search memory, MB")
    for name, before, after, limit in zip(names, *figures, (12, 1.5, 12, 1.5), strict=True):
        measured = f"{before:,.0f} to {after:,.0f}: {after / before:.1f}x"
        yield Row(f"{name}, 100,000 to 1,000,000 versions", measured, f"≤ {limit}x", after / before <= limit)
