"""The session pages, and previewing an undo and a restore. In each lab one session wrote a whole store."""

import re
import time
from datetime import UTC, datetime, timedelta

from tests.bench.lab import LATENCY, Row, at_most

_PAGE_MS = 100 + LATENCY * 1000


def measure(labs):
    for name in ("small", "large", "wide"):
        yield from _measure(name, labs.copy(getattr(labs, name)))


def _measure(name, lab):
    store = lab.stores[0]
    session = next(s["id"] for s in lab.workspace.sessions() if s["resources"][0]["memory_store_id"] == store)
    here, to = f"/sessions/{session}/", (datetime.now(UTC) - timedelta(days=1)).isoformat()
    with lab.serving() as site:
        pages = {
            "Sessions": "/sessions/",
            "A store's sessions": f"/stores/{store}/sessions/",
            "A session": here,
            "One write's diff": re.search(f'hx-get="({here}[^"]+)"', site.get(here).text)[1],
            "Who may have read it": f"{here}readers/",
            "Restore form": f"/stores/{store}/restore/",
        }
        for what, path in pages.items():
            yield at_most(f"{what}, {name}, p95", site.p95_ms(path), _PAGE_MS, "ms")
        for what, path in (("Undo", f"{here}undo/"), ("Restore by a day", f"/stores/{store}/restore/")):
            began = time.perf_counter()
            site.post(path, to=to)
            yield Row(f"{what}, preview page, {name}", f"{time.perf_counter() - began:.1f} s")
    for args in (("undo_session", session), ("restore_store", store, "--to", to)):
        ran = lab.run(*args)
        steps = len(ran.out.splitlines())
        yield Row(
            f"`{args[0]}` preview, {name}", f"{ran.seconds:.1f} s, {steps:,} steps, {ran.calls:,} calls"
        )
