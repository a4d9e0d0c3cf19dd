"""The audit log at a million rows."""

import random
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta

from tests.bench.lab import Row, at_most

ROWS = 1_000_000
_START = datetime.fromisoformat("2026-01-01")
_COLUMNS = "at, actor, action, outcome, store_id, memory_id, reference, request_id, plan_id, step_id"


def _events(rng, stores):
    """Mostly views. One person and one store have half the rows each, but never the same ones."""
    for number in range(ROWS // 2):
        at = str(_START + timedelta(seconds=number * 60, microseconds=1))
        actor, store = (
            ("user:1", rng.choice(stores[1:])) if number % 2 else (f"user:{rng.randrange(2, 50)}", stores[0])
        )
        ids = (store, f"mem_{rng.getrandbits(96):024x}")
        if number % 5:
            yield from [(at, actor, "view", "done", *ids, "", "", "", None)] * 2
            continue
        action = rng.choice(["update", "create", "delete", "redact"])
        for outcome in ("started", "done"):
            yield (
                at,
                actor,
                action,
                outcome,
                *ids,
                f"R-{number // 50_000}",
                f"req_{number}",
                "p",
                number + 1,
            )


def fill_log(file, stores):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("PRAGMA cache_size=-500000")
        database.executemany(
            f"INSERT INTO console_auditevent ({_COLUMNS}, version_id, target, detail) "
            f"VALUES ({'?, ' * 10}'', '', '')",
            _events(random.Random(1), stores),
        )


def queries(store):
    return {
        "newest": "",
        "half way back": f"before={ROWS // 2}",
        "one person": "person=user:1",
        "all changes": "action=all-changes",
        "all reading": "action=all-reading",
        "an action that never occurs": "action=all-exports",
        "one reference": f"reference={ROWS // 2 + 2}",
        "one week": "since=2026-03-02&until=2026-03-08",
        "a busy person and a busy store that never meet": f"person=user:1&store={store}",
        "a busy person and a rare action": "person=user:1&action=all-exports",
    }


def measure(labs):
    lab = labs.sized("small")
    store = lab.stores[0]
    fill_log(lab.folder / "data" / "console.sqlite3.ledger", [store, *(f"memstore_{n}" for n in range(5000))])
    with lab.serving() as site:
        for name, query in queries(store).items():
            yield at_most(f"Audit log, 1,000,000 rows: {name}", site.p95_ms(f"/audit/?{query}"), 100, "ms")
        for kind in ("csv", "jsonl"):
            began = time.perf_counter()
            with site.http.get(f"{site.url}/audit/export/?format={kind}", stream=True) as export:
                lines = sum(chunk.count(b"\n") for chunk in export.iter_content(2**16))
            seconds = time.perf_counter() - began
            yield Row(f"Export {lines:,} rows as {kind}", f"{seconds:.0f} s, server at {site.peak_mb:.0f} MB")
