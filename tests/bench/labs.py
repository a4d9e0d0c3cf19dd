"""The standard workspaces, each built once, and the labs that a suite makes for itself."""

import fcntl
import json
import os
import random
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

from tests import postgres
from tests.bench.data import Prose
from tests.bench.lab import Lab, Ran

# Each is a list of how many stores have which shape.
SHAPES = {
    "small": [(1, {"memories": 100, "versions": 5, "folders": 5, "rare": 2})],
    "medium": [
        (1, {"memories": 1000, "versions": 10, "rare": 5}),
        (300, {"memories": 2, "versions": 2}),
    ],
    "large": [(1, {"memories": 10_000, "versions": 10, "rare": 5})],
    "wide": [
        (5, {"memories": 2, "versions": 2, "rare": 1}),
        (4995, {"memories": 2, "versions": 2}),
    ],
}


class Labs:
    """Every lab that it hands out is the suite's own to change, and lasts until `discard_used`."""

    def __init__(self, root, options):
        self.options = options
        self.postgres = options.postgres or postgres.URL
        self._root = root
        self._kept = (options.labs or root / "kept").resolve()
        self._kept.mkdir(parents=True, exist_ok=True)
        self._prose = Prose(random.Random(options.seed))
        self._used = []

    def new(self):
        return self._open(self._folder(), self._prose)

    def copy(self, lab):
        twin = self._open(self._copy_of(lab.folder), lab.prose)
        twin.stores = list(lab.stores)
        return twin

    def sized(self, size):
        """A synced workspace of one of the `SHAPES`."""
        original = self._kept / size
        # Other runs that share the folder wait for the one that builds it.
        with (self._kept / f"{size}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (original / "built.json").exists():
                self._build(size, original)
        built = json.loads((original / "built.json").read_text())
        lab = self._open(self._copy_of(original), Prose(random.Random(built["seed"])))
        lab.stores = built["stores"]
        lab.first_sync = Ran(**built["first_sync"])
        return lab

    def discard_used(self):
        while self._used:
            lab = self._used.pop()
            lab.box.stop()
            shutil.rmtree(lab.folder)

    def _build(self, size, folder):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        prose = Prose(random.Random(self.options.seed))
        lab = Lab(folder, prose, runs=self.options.runs)
        with lab.box:
            with lab.workspace.bulk():
                for count, shape in SHAPES[size]:
                    for _ in range(count):
                        lab.fill(name=f"User {prose.rng.choice(prose.words)} {len(lab.stores)}", **shape)
            lab.synced()
        built = {"seed": self.options.seed, "stores": lab.stores, "first_sync": asdict(lab.first_sync)}
        (folder / "built.json").write_text(json.dumps(built))

    def _folder(self):
        return Path(tempfile.mkdtemp(dir=self._root))

    def _copy_of(self, original):
        folder = self._folder()
        shutil.copytree(original, folder, dirs_exist_ok=True)
        # Otherwise the disk is still busy with the copy while pages are timed.
        os.sync()
        return folder

    def _open(self, folder, prose):
        self._used.append(Lab(folder, prose, runs=self.options.runs))
        return self._used[-1]
