"""The search page, with queries that are easy and hard for a scan."""

from tests.bench.data import RARE
from tests.bench.lab import at_most


def measure(labs):
    for size in labs.options.sizes:
        lab = labs.sized(size)
        with lab.serving() as site:
            for what, took in time_searches(lab, site).items():
                yield at_most(f"Search page, {what}, {size}", took, 250, "ms")
            yield at_most(f"Memory of `serve` while searching, {size}", site.peak_mb, 200, "MB")


def time_searches(lab, site, runs=None):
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
