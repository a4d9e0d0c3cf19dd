"""What we hold, with 100,000 versions of which a third have an e-mail address."""

import time

from tests.bench.lab import Row, at_most

MEMORIES = 10_000


def measure(labs):
    lab = labs.new()
    with lab.workspace.bulk():
        store = lab.workspace.create_store("Customers")["id"]
        for number in range(MEMORIES):
            contact = f"Mail customer{number}@fastmail.com\n" * (number % 3 == 0)
            memory = lab.workspace.create_memory(store, f"/{number}.md", contact + lab.prose.line())
            for _ in range(9):
                lab.workspace.update_memory(store, memory["id"], content=contact + lab.prose.line())
    with lab.synced().serving() as site:
        yield at_most("The page, before its rows, p95", site.p95_ms("/inventory/"), 100, "ms")
        parts = {"The row of that kind": "kinds/email/", "The CSV file": "export/"}
        for name, url in parts.items():
            began = time.perf_counter()
            assert str(len(range(0, MEMORIES, 3))) in site.get(f"/inventory/{url}").text.replace(",", "")
            yield Row(name, f"{time.perf_counter() - began:.2f} s")
