"""The core pages on awkward memories. A page may take 100 ms plus one API call."""

from datetime import UTC, datetime, timedelta

from tests.bench.lab import LATENCY, at_most

ONE_CALL = 100 + LATENCY * 1000


def _url(memory, rest=""):
    return f"/stores/{memory['memory_store_id']}/memories/{memory['id']}/{rest}"


def measure(labs):
    lab = labs.new()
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
