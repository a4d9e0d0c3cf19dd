"""Erasure against a script on the SDK, and as a page."""

import json
import time

from tests.bench import scripts
from tests.bench.data import RARE
from tests.bench.lab import Row, at_most, faster
from tests.forms import fields_of

_ERASE = ("erase", "--reference", "BENCH-1", "--apply", "--json")


def measure(labs):
    lab = labs.new()
    for _ in range(10):
        lab.fill(memories=400, versions=5, rare=1)
    twin = labs.copy(lab)
    with twin.counting() as script:
        assert scripts.erase(twin.sdk(), RARE) == 50
    ran = lab.synced().run(*_ERASE, stdin=RARE)
    assert json.loads(ran.out)["counts"]["versions_redacted"] == 50
    yield faster("`erase` 50 of 20,000 versions in 10 stores", ran.seconds, script.seconds, 10)
    fewer = script.calls / ran.calls
    yield Row("Its calls", f"{ran.calls:,} against {script.calls:,}: {fewer:.1f}x fewer", "≥ 5x", fewer >= 5)
    for size in ("small", "large", "wide"):
        yield from _through_pages(labs.copy(getattr(labs, size)), size)
    yield from _everything(labs.copy(labs.large))


def _wait(site, path, words):
    while words not in (page := site.get(path)).text:
        time.sleep(0.2)
    return page


def _through_pages(lab, size):
    with lab.serving(lifted=True) as site:
        with lab.counting() as finding:
            path = site.post("/erasures/new/", do="find", reference="BENCH-2", terms=RARE).url.removeprefix(
                site.url
            )
            _wait(site, path, "Check what will be erased")
        yield at_most(f"Preview page, {size}", site.p95_ms(path), 100, "ms")
        with lab.counting() as erasing:
            site.post(path, **fields_of(site.get(path)), do="erase")
            receipt = _wait(site, path, "Erasure receipt").text
            assert "No listed term remains" in " ".join(receipt.split())
        measured = f"{finding.seconds:.1f} s to the preview, {erasing.seconds:.1f} s to the receipt"
        yield Row(f"Erasure through the pages, {size}", f"{measured}, {site.peak_mb:.0f} MB")


def _everything(lab):
    ran = lab.run("erase", "--reference", "BENCH-3", "--json", stdin="the")
    counts = json.loads(ran.out)["counts"]
    yield Row(
        f"`erase` preview of a term in {counts['versions']:,} versions",
        f"{ran.seconds:.1f} s, {ran.peak_mb:.0f} MB",
    )
