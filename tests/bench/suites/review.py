"""The review inbox, findings, blame and `scan`, with every memory unreviewed and holding findings."""

import re

from tests.bench.lab import LATENCY, Row, at_most

PAGE_MS = 100
CALL_MS = LATENCY * 1000
EVERYWHERE = "support@example.org"


def disturb(lab):
    """Adds to each memory an address of its own, and one that all of them share."""
    with lab.workspace.bulk():
        for index, store in enumerate(lab.stores):
            author = lab.workspace.create_session(title="Later run", stores=[store])["id"]
            for number, memory in enumerate(lab.workspace.memories(store)):
                added = f"Copy person{index}x{number}@example.org and {EVERYWHERE}.\n"
                lab.workspace.update_memory(store, memory["id"], content=memory["content"] + added, by=author)
    lab.run("sync", latency=0)


def _pages(lab, name):
    disturb(lab)
    ran = lab.run("scan", "--json", latency=0)
    lab.run("worker", "--once", latency=0)
    yield Row(
        f"`scan --json`, {name}", f"{ran.seconds:.1f} s, {ran.out.count('{'):,} lines, {ran.peak_mb:.0f} MB"
    )
    changed = [memory for store in lab.stores[:21] for memory in lab.workspace.memories(store)][:21]
    with lab.serving() as site:
        cards = [f"/review/{each['id']}/" for each in changed]
        finding = re.search(r'href="(/findings/\w+/)"', site.get("/findings/").text)[1]
        memory = "/stores/{memory_store_id}/memories/{id}/".format(**changed[0])
        for what, path, calls in (
            ("Review inbox", "/review/", 0),
            ("Review inbox by author", "/review/?author=session_actor", 0),
            ("One diff in the inbox", cards[0], 1),
            ("Findings", "/findings/", 0),
            ("Findings in one store, current only", f"/findings/?store={lab.stores[0]}&where=current", 0),
            ("One finding", finding, 1),
            ("Blame", f"{memory}?tab=blame", 1),
        ):
            yield at_most(f"{what}, {name}, p95", site.p95_ms(path), PAGE_MS + calls * CALL_MS, "ms")

        def accept(number):
            card = cards[number]
            site.post(f"{card}decide/", htmx=True, do="accept", **shown[number])

        shown = [dict(re.findall(r'name="(shown-\w+)" value="(\w+)"', site.get(c).text)) for c in cards]
        yield at_most(f"Accept, {name}, p95", site.p95_ms(accept, runs=20), PAGE_MS, "ms")


def _long_history(lab):
    store = lab.fill(memories=1, versions=5000)
    memory = lab.workspace.memories(store)[0]
    url = f"/stores/{store}/memories/{memory['id']}/"
    with lab.synced().serving() as site:
        yield at_most(
            "Blame of 5,000 versions, text, p95", site.p95_ms(f"{url}?tab=blame"), PAGE_MS + CALL_MS, "ms"
        )
        authors = f"{url}versions/{memory['memory_version_id']}/blame/"
        with lab.counting() as ran:
            site.get(authors, htmx=True)
        yield Row("Blame of 5,000 versions, authors, first time", f"{ran.seconds:.2f} s, {ran.calls} calls")


def _first_scan(lab):
    lab.fill(memories=2000, versions=10)
    lab.prepare().run("sync", latency=0)
    ran = lab.run("scan", latency=0)
    yield Row("First `scan` of 20,000 versions of 1.5 kB", f"{ran.seconds:.1f} s, {ran.peak_mb:.0f} MB")


def measure(labs):
    for name in ("small", "large", "wide"):
        yield from _pages(labs.sized(name), name)
    yield from _long_history(labs.new())
    yield from _first_scan(labs.new())
