"""A sandbox in this process, and the console in processes of its own, timed from outside."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import anthropic
import requests

from console.sandbox import Sandbox
from tests import processes
from tests.bench.data import fill

LATENCY = 0.1
PASSWORD = "correct horse battery"


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def at_most(what, value, limit, unit):
    return Row(what, f"{value:,.{1 if unit == 's' else 0}f} {unit}", f"≤ {limit:,g} {unit}", value <= limit)


def faster(what, ours, script, times):
    return Row(
        what,
        f"{ours:.1f} s against {script:.1f} s: {script / ours:.1f}x",
        f"≥ {times}x",
        script / ours >= times,
    )


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


@dataclass
class Ran:
    seconds: float
    calls: int
    peak_mb: float
    code: int
    out: str


class Site:
    """A signed-in admin's HTTP session."""

    def __init__(self, process):
        self.process, self.url, self.http = process, process.url, requests.Session()
        self.http.trust_env = False
        self.get("/accounts/login/")
        self.post("/accounts/login/", username="bench", password=PASSWORD)

    def get(self, path, *, htmx=False):
        return self._checked(self.http.get(self.url + path, headers={"HX-Request": "true"} if htmx else {}))

    def post(self, path, *, htmx=False, files=None, **fields):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], **({"HX-Request": "true"} if htmx else {})}
        return self._checked(self.http.post(self.url + path, fields, files=files, headers=headers))

    def _checked(self, response):
        response.raise_for_status()
        return response

    def p95_ms(self, request, runs=30):
        """`request` is a path, or a function of the run's number. One earlier call warms up."""
        call = (lambda _: self.get(request)) if isinstance(request, str) else request
        samples = []
        for number in range(runs + 1):
            began = time.perf_counter()
            call(number)
            samples.append((time.perf_counter() - began) * 1000)
        return p95(samples[1:])

    @property
    def peak_mb(self):
        return peak_mb(self.process.pid)


def peak_mb(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1000 for line in lines if line.startswith("VmHWM")), 0)


class Lab:
    """One workspace and one data folder. `stores` is for whoever fills it."""

    def __init__(self, folder, prose):
        self.folder, self.prose, self.stores = folder, prose, []
        self.box = Sandbox(folder / "sandbox.sqlite3").start()
        self.workspace = self.box.workspace
        self.settings = processes.connected(self.box)

    def fill(self, **shape):
        self.stores.append(fill(self.workspace, self.prose, **shape))
        return self.stores[-1]

    def sdk(self):
        return anthropic.Anthropic(base_url=self.box.url, api_key="made-up-key", max_retries=0)

    @contextmanager
    def counting(self, latency=LATENCY):
        """Adds the latency to each call, and yields a `Ran` that is filled in on exit."""
        ran, began = Ran(0, 0, 0, 0, ""), time.perf_counter()
        self.box.calls.clear()
        self.box.latency, self.box.record = latency, True
        yield ran
        ran.seconds, ran.calls = time.perf_counter() - began, len(self.box.calls)
        self.box.latency, self.box.record = 0, False

    def run(self, *args, stdin="", latency=LATENCY, ok=(0,)):
        """Times a whole command, from the start of its process."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            with self.counting(latency) as ran:
                pipes = {"stdin": subprocess.PIPE, "stdout": out, "stderr": err}
                process = processes.start(self.folder, *args, settings=self.settings, **pipes)
                process.stdin.write(stdin)
                process.stdin.close()
                while process.poll() is None:
                    ran.peak_mb = max(ran.peak_mb, peak_mb(process.pid))
                    time.sleep(0.01)
            out.seek(0), err.seek(0)
            ran.code, ran.out = process.returncode, out.read()
            assert ran.code in ok, err.read()[-2000:]
        return ran

    def prepare(self):
        """Creates the database and its admin."""
        self.run("add_user", "bench", "--role", "admin", stdin=PASSWORD)
        return self

    def synced(self):
        """Mirrors the workspace, and lets the worker finish what follows from that."""
        self.first_sync = self.prepare().run("sync", latency=0)
        self.run("worker", "--once", latency=0)
        return self

    @contextmanager
    def serving(self, *, lifted=False):
        """Unless `lifted`, the budget is an organisation's whole limit, which paces the background sync."""
        budget = {} if lifted else {"CONSOLE_READS_PER_MINUTE": 1200}
        with processes.serving(self.folder, self.settings | budget) as process:
            self.box.latency = LATENCY
            yield Site(process)
            self.box.latency = 0
        assert not (log := (self.folder / "serve.log").read_text()), log


class Labs:
    """`small`, `large` and `wide` are shared, so a suite that changes memories takes a `copy`."""

    def __init__(self, root, prose, options):
        self._root, self._prose, self.options = root, prose, options

    def _folder(self):
        return Path(tempfile.mkdtemp(dir=self._root))

    def new(self):
        return Lab(self._folder(), self._prose)

    def copy(self, lab):
        folder = self._folder()
        shutil.copytree(lab.folder, folder, dirs_exist_ok=True)
        os.sync()
        twin = Lab(folder, self._prose)
        twin.stores = list(lab.stores)
        return twin

    @cached_property
    def small(self):
        """One store, 100 memories, 500 versions."""
        lab = self.new()
        lab.fill(memories=100, versions=5, folders=5, rare=2)
        return lab.synced()

    @cached_property
    def large(self):
        """One store, 10,000 memories in one folder, 100,000 versions."""
        lab = self.new()
        lab.fill(memories=10_000, versions=10, rare=5)
        return lab.synced()

    @cached_property
    def wide(self):
        """5,000 stores, each with 2 memories and 4 versions."""
        lab = self.new()
        with lab.workspace.bulk():
            for number in range(5000):
                lab.fill(
                    memories=2,
                    versions=2,
                    name=f"User {self._prose.rng.choice(self._prose.words)} {number}",
                    rare=number < 5,
                )
        return lab.synced()
