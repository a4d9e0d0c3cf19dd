"""Bulk work, with the budget lifted, against a script on the SDK that makes one call at a time.

The scripts mostly wait, so they run beside one another, each in a process and on a sandbox of its own.
The console's commands then run one at a time.
"""

import json
import multiprocessing
import zipfile
from concurrent.futures import ProcessPoolExecutor

from tests.bench import scripts
from tests.bench.data import RARE
from tests.bench.lab import LATENCY, Row, at_most, faster

_SYNCS = {
    "one store, 1,000 memories, 10,000 versions": (1, {"memories": 1000, "versions": 10}),
    "the same in a burst": (1, {"memories": 1000, "versions": 10, "burst": True}),
    "one store, 10,000 memories of one version": (1, {"memories": 10_000, "versions": 1}),
    "200 stores of 15 versions": (200, {"memories": 5, "versions": 3}),
}
_TO_ERASE = (10, {"memories": 400, "versions": 5, "rare": 1})
_FILES = 1000


def measure(labs):
    to_sync = {name: _filled(labs, *shape) for name, shape in _SYNCS.items()}
    to_erase = _filled(labs, *_TO_ERASE)
    scripts_copy = labs.copy(to_erase)
    to_import = labs.new()
    files = {f"notes-{n % 20}/{n}.md": "".join(to_import.prose.lines()) for n in range(_FILES)}
    scripts_store = to_import.workspace.create_store("Script")["id"]

    with ProcessPoolExecutor(len(to_sync) + 2, multiprocessing.get_context("spawn")) as pool:
        erasing = _start(pool, scripts_copy, scripts.erase, RARE)
        importing = _start(pool, to_import, scripts.create, scripts_store, files)
        reading = {name: _start(pool, lab, scripts.count_versions) for name, lab in to_sync.items()}

    for name, lab in to_sync.items():
        yield from _sync(name, lab, *reading[name].result())
    yield from _erase(to_erase, *erasing.result(), script_calls=len(scripts_copy.box.calls))
    yield from _import(to_import, files, script_seconds=importing.result()[1])


def _filled(labs, stores, shape):
    lab = labs.new()
    for _ in range(stores):
        lab.fill(**shape)
    return lab


def _start(pool, lab, script, *args):
    lab.box.latency = LATENCY
    lab.box.record = True
    return pool.submit(scripts.timed, script, lab.box.url, *args)


def _sync(name, lab, versions, script_seconds):
    ran = lab.prepare().run("sync")
    yield faster(f"First sync, {name}", ran.seconds, script_seconds, 4)
    if len(lab.stores) == 1:
        yield at_most("Its calls", ran.calls, 1.2 * versions / 20, "calls")


def _erase(lab, redacted, script_seconds, *, script_calls):
    ran = lab.synced().run("erase", "--reference", "BENCH-1", "--apply", "--json", stdin=RARE)
    assert json.loads(ran.out)["counts"]["versions_redacted"] == redacted == 50
    yield faster("`erase` 50 of 20,000 versions in 10 stores", ran.seconds, script_seconds, 10)
    fewer = script_calls / ran.calls
    yield Row("Its calls", f"{ran.calls:,} against {script_calls:,}: {fewer:.1f}x fewer", "≥ 5x", fewer >= 5)


def _import(lab, files, *, script_seconds):
    source = lab.folder / "files.zip"
    with zipfile.ZipFile(source, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    store = lab.workspace.create_store("Console")["id"]
    ran = lab.prepare().run("import_store", store, source, "--apply")
    assert len(lab.workspace.memories(store)) == len(files)
    yield faster(f"Import {len(files):,} files", ran.seconds, script_seconds, 4)
