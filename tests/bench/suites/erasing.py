"""Erasing a term from a whole workspace through the pages, and previewing one that is everywhere."""

import json

from tests.bench.data import RARE
from tests.bench.lab import Row, at_most
from tests.forms import fields_of


def measure(labs):
    for size in ("small", "large", "wide"):
        yield from _through_pages(labs.sized(size), size)
    yield from _everything(labs.sized("large"))


def _through_pages(lab, size):
    with lab.serving(lifted=True) as site:
        with lab.counting() as finding:
            path = site.post("/erasures/new/", do="find", reference="BENCH-2", terms=RARE).url.removeprefix(
                site.url
            )
            site.wait_for(path, "Check what will be erased")
        yield at_most(f"Preview page, {size}", site.p95_ms(path), 100, "ms")
        with lab.counting() as erasing:
            site.post(path, **fields_of(site.get(path)), do="erase")
            receipt = site.wait_for(path, "Erasure receipt").text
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
