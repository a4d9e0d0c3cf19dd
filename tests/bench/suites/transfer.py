"""Export, import, attach, dreams and compare."""

import io
import time
import zipfile
from urllib.parse import urlsplit

from tests.bench.lab import LATENCY, Row, at_most, faster

_ONE_CALL = 100 + LATENCY * 1000


def measure(labs):
    yield from _import(labs.new())
    yield from _import_at_the_limits(labs.new())
    for name in ("small", "large", "wide"):
        lab = labs.copy(getattr(labs, name))
        if name != "wide":
            yield from _export(name, lab)
        yield from _pages(name, lab)


def _import(lab):
    files = {f"notes-{n % 20}/{n}.md": "".join(lab.prose.lines()) for n in range(1000)}
    with zipfile.ZipFile(source := lab.folder / "files.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    ours, theirs = (lab.workspace.create_store(name)["id"] for name in ("Console", "Script"))
    ran = lab.prepare().run("import_store", ours, source, "--apply")
    assert len(lab.workspace.memories(ours)) == len(files)
    memories = lab.sdk().beta.memory_stores.memories
    with lab.counting() as loop:
        for name, text in files.items():
            memories.create(theirs, path=f"/{name}", content=text)
    yield faster("Import 1,000 files, against an SDK loop", ran.seconds, loop.seconds, 4)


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


def _export(name, lab):
    store, file = lab.stores[0], lab.folder / "export.zip"
    ran = lab.run("export_store", store, file, "--history")
    yield at_most(f"Export with history, {name}: peak memory", ran.peak_mb, 200, "MB")
    yield Row(f"Export with history, {name}", f"{ran.seconds:.1f} s, {ran.calls:,} calls")
    yield Row(
        f"Preview importing that export, {name}", f"{lab.run('import_store', store, file).seconds:.1f} s"
    )
    with lab.serving(lifted=True) as site:
        began = time.perf_counter()
        data = site.post(f"/stores/{store}/export/", history="on").content
        yield Row(f"Download with history, {name}", f"{time.perf_counter() - began:.1f} s")
        yield at_most(f"Download with history, {name}: the server's peak memory", site.peak_mb, 200, "MB")
        assert "versions.jsonl" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _pages(name, lab):
    store, workspace = lab.stores[0], lab.workspace
    session = workspace.create_session(stores=[store])["id"]
    inputs = [
        {"type": "memory_store", "memory_store_id": store},
        {"type": "sessions", "session_ids": [session]},
    ]
    dream = workspace.start_dream({"inputs": inputs, "model": "claude-sonnet-5-5"})["id"]
    output = [workspace.poll_dream(dream) for _ in range(3)][-1]["outputs"][0]["memory_store_id"]
    lab.run("sync", "--store", output, latency=0)
    with lab.serving() as site:
        files = [("files", (f"{n}.md", lab.prose.line())) for n in range(100)]
        began = time.perf_counter()
        preview = urlsplit(site.post(f"/stores/{store}/import/", files=files).url).path
        yield Row(f"Upload 100 files to their preview, {name}", f"{time.perf_counter() - began:.2f} s")
        for what, path, limit in (
            ("Retention line", f"/stores/{store}/retention/", 100),
            ("Export page", f"/stores/{store}/export/", 100),
            ("Import page", f"/stores/{store}/import/", 100),
            ("Import preview", preview, 100),
            ("Choose a store to compare", f"/stores/{store}/compare/", 100),
            ("Compare", f"/stores/{store}/compare/?with={output}&show=same", 100),
            ("Attach", f"/sessions/new/?store={store}", _ONE_CALL),
            ("Attached stores and snippets", f"/sessions/{session}/attached/", _ONE_CALL),
            ("Dreams", "/dreams/", _ONE_CALL),
            ("New dream", f"/dreams/new/?store={store}", _ONE_CALL),
            ("Dream", f"/dreams/{dream}/", _ONE_CALL),
        ):
            yield at_most(f"{what}, {name}, p95", site.p95_ms(path), limit, "ms")
