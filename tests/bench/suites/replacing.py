"""Find and replace in 1,000 memories: its calls, and the time that its pages take."""

import time
from urllib.parse import urlsplit

from tests.bench.lab import Row, at_most

CHANGES = 1000


def measure(labs):
    for stores in (1, 300):
        lab = _filled(labs, stores)
        if stores == 1:
            with lab.serving() as site:
                yield from _pages(site)
        ran = lab.run("replace_text", "--apply", stdin="€49\n€59\n")
        texts = [memory["content"] for store in lab.stores for memory in lab.workspace.memories(store)]
        assert sum("€59" in text and "€49" not in text for text in texts) == CHANGES
        what = (
            f"`replace_text --apply`, {CHANGES:,} memories in {stores} {'store' if stores == 1 else 'stores'}"
        )
        yield at_most(what, ran.calls, stores + 3 * CHANGES, "calls")
        yield Row("The same, with the budget lifted", f"{ran.seconds:.1f} s")


def _filled(labs, stores):
    lab = labs.new()
    with lab.workspace.bulk():
        lab.stores = [lab.workspace.create_store(f"Desk {number}")["id"] for number in range(stores)]
        for number in range(CHANGES):
            text = "".join([*lab.prose.lines(), f"- Plan {number % 100} costs €49.\n"])
            lab.workspace.create_memory(lab.stores[number % stores], f"/{number}.md", text)
    return lab.synced()


def _pages(site):
    results = urlsplit(site.post("/search/", q="€49").url).path
    began = time.perf_counter()
    preview = site.post(f"{results}replace/", old="€49", new="€59")
    yield Row(f"Planning and previewing {CHANGES:,} changes", f"{time.perf_counter() - began:.2f} s")
    assert "Replace in 1,000 memories" in preview.text
    yield at_most("That preview again, p95", site.p95_ms(urlsplit(preview.url).path, runs=10), 100, "ms")
