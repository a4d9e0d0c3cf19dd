"""The memory that the largest imports and exports take."""

import io
import time
import zipfile

from tests.bench.lab import Row, at_most


def measure(labs):
    yield from _import_at_the_limits(labs.new())
    yield from _download(labs.sized("large"))


def _import_at_the_limits(lab):
    """An emoji makes Python hold four bytes for each of a text's characters."""
    with zipfile.ZipFile(source := lab.folder / "largest.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(2490):
            archive.writestr(f"{number}.md", f"😀 {number} {' '.join(lab.prose.lines()) * 2000}"[:100_000])
    stores = [lab.workspace.create_store(name)["id"] for name in ("Command", "Page")]
    ran = lab.prepare().run("import_store", stores[0], source, "--apply", latency=0)
    yield at_most("Import 2,490 files of 100 kB: peak memory", ran.peak_mb, 300, "MB")
    with lab.serving(lifted=True) as site:
        site.post(f"/stores/{stores[1]}/import/", files=[("files", ("largest.zip", source.read_bytes()))])
        yield at_most("Upload them: the server's peak memory", site.peak_mb, 300, "MB")


def _download(lab):
    store = lab.stores[0]
    with lab.serving(lifted=True) as site:
        began = time.perf_counter()
        data = site.post(f"/stores/{store}/export/", history="on").content
        yield Row("Download with history, large", f"{time.perf_counter() - began:.1f} s")
        yield at_most("The server's peak memory meanwhile", site.peak_mb, 200, "MB")
        assert "versions.jsonl" in zipfile.ZipFile(io.BytesIO(data)).namelist()
