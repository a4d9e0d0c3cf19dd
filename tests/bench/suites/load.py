"""Twenty people browsing during a sync and an erasure, and then during a purge, on each database."""

import shutil
import time

from tests import postgres
from tests.bench.crowd import browsing
from tests.bench.data import RARE
from tests.bench.lab import Row, Site, at_most, p95
from tests.forms import fields_of

PEOPLE = 20
_SECONDS = 60
_PATIENCE_SECONDS = 900
_REWRITE = "from console.db import files; assert files.rewrite()"


def measure(labs):
    yield from _on("SQLite", labs.sized("large"))
    if not labs.postgres:
        yield Row("PostgreSQL", "not measured: pass --postgres URL")
        return
    with postgres.new_database(labs.postgres) as name:
        lab = labs.sized("large")
        shutil.rmtree(lab.folder / "data")
        lab.settings["DATABASE_URL"] = postgres.url_of(name, labs.postgres)
        first_sync = lab.synced().first_sync
        yield Row("PostgreSQL: first sync of 100,000 versions, no latency", f"{first_sync.seconds:.0f} s")
        yield from _on("PostgreSQL", lab)


def _on(database, lab):
    for row in _rows(lab):
        yield row._replace(what=f"{database}: {row.what}")


def _rows(lab):
    store = lab.stores[0]
    memories = [memory["id"] for memory in lab.workspace.memories(store)[:500]]
    lab.fill(memories=2000, versions=5, name="Not yet mirrored", rare=5)
    # Leaving this block fails if the server logged anything, such as "database is locked".
    with lab.serving(lifted=True) as site:
        people = [Site(site.process) for _ in range(PEOPLE)]
        with browsing(people, store, memories) as visits:
            began = time.monotonic()
            receipt = _erase(site)
            seconds = time.monotonic() - began
            time.sleep(max(0, _SECONDS - seconds))
        yield Row(
            "the erasure",
            f"{receipt['status']} in {seconds:.0f} s",
            "complete",
            receipt["status"] == "complete",
        )
        yield from _judged(f"{PEOPLE} people during a sync and an erasure", visits)

        with browsing(people, store, memories) as visits:
            time.sleep(3)
            rewrite = lab.run("shell", "-c", _REWRITE)
        yield Row("rewriting the files", f"{rewrite.seconds:.1f} s")
        yield at_most("its peak memory", rewrite.peak_mb, 200, "MB")
        yield from _judged(f"{PEOPLE} people meanwhile", visits)
        for page, slowest in _slowest(visits).items():
            yield at_most(f"slowest {page} page meanwhile", slowest, 1000, "ms")
        yield at_most("/healthz, p95", site.p95_ms("/healthz"), 100, "ms")


def _judged(what, visits):
    failed = sum(visit.status != 200 for visit in visits)
    yield Row(f"{what}, failed pages", f"{failed} of {len(visits):,}", "0", not failed)
    yield at_most(f"{what}, p95", p95([visit.ms for visit in visits]), 500, "ms")


def _slowest(visits):
    return {visit.page: visit.ms for visit in sorted(visits, key=lambda visit: (visit.page, visit.ms))}


def _erase(site):
    """In the server's own worker, where it competes with the pages most. It first syncs the new store."""
    path = site.post("/erasures/new/", do="find", reference="LOAD-1", terms=RARE).url.removeprefix(site.url)
    for _ in range(_PATIENCE_SECONDS):
        if 'value="erase"' in (page := site.get(path)).text:
            site.post(path, do="erase", **fields_of(page))
        elif "receipt.json" in page.text:
            return site.get(f"{path}receipt.json").json()
        time.sleep(1)
    raise TimeoutError("The erasure did not finish.")
