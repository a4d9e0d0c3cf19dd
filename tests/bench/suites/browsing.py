"""The core pages, on three workspaces and on awkward shapes. A page may take 100 ms plus one API call."""

import re
from datetime import UTC, datetime, timedelta

from tests.bench.lab import LATENCY, at_most

LOCAL, ONE_CALL = 100, 100 + LATENCY * 1000


def measure(labs):
    for size in ("small", "large", "wide"):
        lab = getattr(labs, size)
        with lab.serving() as site:
            yield from _pages(lab, site, size)
    yield from _awkward(labs.new())


def _url(memory, rest=""):
    return f"/stores/{memory['memory_store_id']}/memories/{memory['id']}/{rest}"


def _pages(lab, site, size):
    store, rng = lab.stores[0], lab.prose.rng
    memories = rng.choices(lab.workspace.memories(store), k=31)
    versions = [lab.workspace.versions(store, memory["id"])[1]["id"] for memory in memories]
    tree = f"/stores/{store}/tree/"
    folder = re.search(r'hx-get="([^"]+)"', site.get(tree).text)[1]
    for what, request in {
        "Stores": "/stores/",
        "Stores, filtered": lambda _: site.post("/stores/", htmx=True, q=rng.choice(lab.prose.words)),
        "Store activity": f"/stores/{store}/",
        "Store activity, filter with no match": f"/stores/{store}/?author=console",
        "Deleted memories": f"/stores/{store}/deleted/",
        "Folder tree": tree,
        "One folder": folder,
        "Path filter": lambda _: site.post(tree, htmx=True, q=rng.choice(lab.prose.words)),
        "Sync status": "/sync/",
        "New erasure": "/erasures/new/",
    }.items():
        yield at_most(f"{what}, {size}", site.p95_ms(request), LOCAL, "ms")
    for what, rest in {
        "Memory": "",
        "Editor": "edit/",
        "Version diff": "versions/{}/",
        "Rollback preview": "versions/{}/rollback/",
        "Redaction preview": "versions/{}/redact/",
    }.items():
        took = site.p95_ms(lambda n, rest=rest: site.get(_url(memories[n], rest.format(versions[n]))))
        yield at_most(f"{what}, {size}", took, ONE_CALL, "ms")


def _awkward(lab):
    workspace, prose = lab.workspace, lab.prose
    store = lab.fill(memories=1, versions=5000)
    (busy,) = workspace.memories(store)
    oldest = workspace.versions(store)[-2]["id"]

    def noise(alphabet, length=100_000):
        return "".join(prose.rng.choices(alphabet, k=length))

    shapes = {
        "prose, all different": lambda: "".join(prose.lines(100_000)),
        "one line": lambda: "".join(prose.lines(100_000)).replace("\n", " "),
        "50,000 short lines": lambda: noise(["a\n", "b\n", "c\n"], 50_000),
        "CJK": lambda: noise("客户订单退款部署政策", 33_000),
        "punctuation": lambda: noise("<>&.,;a "),
    }
    at, diffs = datetime.now(UTC) - timedelta(days=1), {}
    for number, (shape, text) in enumerate(shapes.items()):
        memory = workspace.create_memory(store, f"/{number}.md", text(), at=at)
        diffs[shape] = workspace.update_memory(
            store, memory["id"], content=text(), at=at + timedelta(hours=1)
        )
    with lab.synced().serving() as site:
        for what, rest in {
            "Memory": "",
            "Early version's diff": f"versions/{oldest}/",
            "Redaction preview": f"versions/{oldest}/redact/",
        }.items():
            yield at_most(f"{what}, 5,000 versions", site.p95_ms(_url(busy, rest)), ONE_CALL, "ms")
        yield at_most("Memory, one 100 kB line", site.p95_ms(_url(diffs["one line"])), ONE_CALL, "ms")
        edit = _url(diffs["one line"], "edit/")
        for shape, memory in diffs.items():
            url = _url(memory, f"versions/{memory['memory_version_id']}/?layout=split")
            yield at_most(f"Diff of two 100 kB texts: {shape}", site.p95_ms(url, runs=5), 1000, "ms")

        def save(number):
            head = workspace.memory(store, diffs["one line"]["id"])
            site.post(edit, base=head["memory_version_id"], content=f"{number} {head['content'][3:]}")

        yield at_most("Save a 100 kB line, and show it", site.p95_ms(save, runs=10), 2 * ONE_CALL, "ms")
