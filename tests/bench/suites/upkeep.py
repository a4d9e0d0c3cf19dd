"""Duplicates, and previewing a prune, in a full store."""

import time
from urllib.parse import urlsplit

from tests.bench.lab import Row, at_most


def _timed(call):
    began = time.perf_counter()
    return call(), time.perf_counter() - began


def measure(labs):
    lab = labs.new()
    store = lab.fill(memories=9000, versions=1)
    with lab.workspace.bulk():
        for number, memory in enumerate(lab.workspace.memories(store)[:1000]):
            text = memory["content"] + "One more line.\n" * (number % 2)
            lab.workspace.create_memory(store, f"/copies/{number}.md", text)
    url = f"/stores/{store}"
    with lab.synced().serving() as site:
        page, seconds = _timed(lambda: site.get(f"{url}/duplicates/?near=on", htmx=True))
        assert "1,000 duplicates in 1,000 groups" in page.text
        yield at_most("Exact and near duplicates among 10,000 memories", seconds, 5, "s")
        for action, to in (("prune", ""), ("move", "/archive")):
            page, seconds = _timed(
                lambda a=action, t=to: site.post(f"{url}/prune/", action=a, folder="/", to=t)
            )
            assert "10,000 memories" in page.text
            yield Row(f"Planning and previewing a {action} of 10,000 steps", f"{seconds:.2f} s")
        yield at_most("A plan of 10,000 steps, p95", site.p95_ms(urlsplit(page.url).path), 100, "ms")
    yield Row(
        "`prune --duplicates`, 10,000 memories", f"{lab.run('prune', store, '--duplicates').seconds:.1f} s"
    )
    ran = lab.run("prune", store, "--duplicates", "--apply")
    yield Row("The same with `--apply`, 500 deleted", f"{ran.seconds:.1f} s, {ran.calls:,} calls")
