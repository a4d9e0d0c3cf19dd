"""A month of requests in one pass."""

import json
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter

from tests import processes
from tests.bench import counting_scans
from tests.bench.lab import Row, at_most
from tests.erasure import customers
from tests.forms import fields_of

_STORES = 5000
_MANY = _STORES // 10
_ERASE = ("erase_people", "-", "--delete-stores", "--apply", "--json")


def measure(labs):
    lab = labs.new()
    customers.plant(lab.workspace, _STORES, mentioned=_MANY)
    lab.prepare().run("sync", latency=0)
    reads, scans, seconds = _erase(labs.copy(lab), 15)
    yield at_most(f"15 requests over {_STORES:,} stores", len(reads), 1.2 * _STORES + 50 * 15, "reads")
    yield Row("Their scans of the local copy, and processor time", f"{sum(scans)} scans, {seconds:.0f} s")

    reads, many_scans, seconds = _erase(labs.copy(lab), _MANY)
    listings = Counter(path for path in reads if path.endswith("/memory_versions"))
    passes = statistics.median(listings.values())
    yield Row(f"{_MANY} requests", f"{len(reads):,} reads in {passes:g} pass", "1 pass", passes == 1)
    measured = f"{sum(many_scans)} scans, {seconds:.0f} s"
    is_met = sum(many_scans) <= sum(scans)
    yield Row("Their scans of the local copy, and processor time", measured, "No more scans than 15", is_met)
    yield from _pages(lab)


def _processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _erase(lab, count):
    """Returns the paths that were read, the scans of each search, and the command's processor time."""
    began = _processor_seconds()
    with lab.counting(latency=0):
        ran = subprocess.run(
            [sys.executable, "-m", counting_scans.__name__, *_ERASE],
            cwd=lab.folder,
            env=processes.environment(lab.folder, PYTHONPATH=processes.MANAGE.parent, **lab.settings),
            input=customers.request_list(count),
            capture_output=True,
            text=True,
            check=False,
        )
    statuses = [json.loads(line)["status"] for line in ran.stdout.splitlines()]
    assert statuses == ["complete"] * count, ran.stderr[-2000:]
    assert customers.still_there(lab.workspace, count + 1) == {f"R-{count}"}
    reads = [call.path for call in lab.box.calls if call.method == "GET"]
    return reads, json.loads((lab.folder / "scans.json").read_text()), _processor_seconds() - began


def _pages(lab):
    with lab.serving() as site:
        page, seconds = _timed(site.post, "/erasures/list/", do="read", text=customers.request_list(_MANY))
        yield Row(f"Reading a list of {_MANY} requests", f"{seconds:.1f} s")
        site.post("/erasures/list/", **fields_of(page), do="open")
        while "searching" in site.get("/erasures/register.csv").text:
            time.sleep(0.5)
        yield at_most(f"The register, with {_MANY} open requests", site.p95_ms("/erasures/"), 100, "ms")
        _, seconds = _timed(site.get, "/erasures/together/")
        yield Row(f"Approve together, with {_MANY} requests", f"{seconds:.1f} s")


def _timed(request, *args, **fields):
    began = time.perf_counter()
    return request(*args, **fields), time.perf_counter() - began
