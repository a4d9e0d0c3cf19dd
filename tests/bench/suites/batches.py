"""A month of requests in one pass."""

import json
import statistics
import time
from collections import Counter

from tests.bench import customer_stores
from tests.bench.lab import Row, at_most
from tests.forms import fields_of

_STORES = 5000
_FEW = 15
_MANY = _STORES // 10
_PATIENCE_SECONDS = 600
_COUNTED_ERASE = f"from tests.bench import counting_scans; counting_scans.run(*{customer_stores.ERASE})"


def measure(labs):
    lab = labs.new()
    customer_stores.plant(lab, _STORES, mentioned=_MANY)
    lab.prepare().run("sync", latency=0)
    scans = {}
    for count in (_FEW, _MANY):
        twin = labs.copy(lab)
        yield from _erase(twin, count)
        scans[count] = sum(json.loads((twin.folder / "scans.json").read_text()))
    measured = f"{scans[_FEW]} and {scans[_MANY]}"
    yield Row("Their scans of the local copy", measured, "No more for many", scans[_MANY] <= scans[_FEW])
    yield from _pages(lab)


def _erase(lab, count):
    ran = lab.run("shell", "-v0", "-c", _COUNTED_ERASE, stdin=customer_stores.request_list(count), latency=0)
    customer_stores.check_erased(lab, ran, count)
    listings = Counter(call.path for call in lab.box.calls if call.path.endswith("/memory_versions"))
    passes = statistics.median(listings.values())
    measured = f"{ran.calls - ran.writes:,} reads in {passes:g} pass, {ran.writes:,} writes"
    yield Row(f"{count} requests over {_STORES:,} stores", measured, "1 pass", passes == 1)
    yield Row("Their processor time", f"{ran.processor_seconds:.0f} s")
    yield at_most("Their peak memory", ran.peak_mb, 200, "MB")


def _pages(lab):
    with lab.serving() as site:
        page, seconds = _timed(
            site.post, "/erasures/list/", do="read", text=customer_stores.request_list(_MANY)
        )
        yield Row(f"Reading a list of {_MANY} requests", f"{seconds:.1f} s")
        site.post("/erasures/list/", **fields_of(page), do="open")
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while "searching" in site.get("/erasures/register.csv").text:
            assert time.monotonic() < deadline
            time.sleep(0.5)
        yield at_most(f"The register, with {_MANY} open requests", site.p95_ms("/erasures/"), 100, "ms")
        together = "/erasures/together/"
        page, seconds = _timed(site.wait_for, together, 'name="approve"')
        yield Row("Approve together, until its rows are ready", f"{seconds:.1f} s")
        yield at_most("Approve together, once they are", site.p95_ms(together), 100, "ms")
        _, seconds = _timed(site.post, together, **fields_of(page))
        yield Row("Approving them", f"{seconds:.1f} s")


def _timed(request, *args, **fields):
    began = time.perf_counter()
    return request(*args, **fields), time.perf_counter() - began
