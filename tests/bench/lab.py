"""A sandbox in this process, and the console in processes of its own, timed from outside."""

import resource
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

import requests

from console.sandbox import Sandbox
from tests import processes
from tests.bench.data import fill

LATENCY = 0.1
PASSWORD = "correct horse battery"
_PATIENCE_SECONDS = 300
# A slow page is timed fewer times.
_SECONDS_A_PAGE = 8
_FEWEST_RUNS = 3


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


def seconds_of(call, *args):
    began = time.perf_counter()
    call(*args)
    return time.perf_counter() - began


@dataclass
class Ran:
    seconds: float = 0
    processor_seconds: float = 0
    calls: int = 0
    writes: int = 0
    peak_mb: float = 0
    out: str = ""


class Site:
    """A signed-in admin's HTTP session."""

    def __init__(self, process, runs=30):
        self.process = process
        self.url = process.url
        self.runs = runs
        self.http = requests.Session()
        self.http.trust_env = False
        self.get("/accounts/login/")
        self.post("/accounts/login/", username="bench", password=PASSWORD)

    def get(self, path, *, htmx=False):
        return self._send("GET", path, htmx)

    def post(self, path, /, *, htmx=False, files=None, **fields):
        return self._send("POST", path, htmx, data=fields, files=files)

    def _send(self, method, path, htmx, **body):
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken")}
        if htmx:
            headers["HX-Request"] = "true"
        url = urljoin(self.url, path)
        response = self.http.request(method, url, headers=headers, timeout=_PATIENCE_SECONDS, **body)
        response.raise_for_status()
        return response

    def wait_for(self, path, words):
        """Reloads a page until it holds these words, and returns it."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while words not in (page := self.get(path)).text:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{path} never said: {words}")
            time.sleep(0.1)
        return page

    def p95_ms(self, request, runs=None):
        """`request` is a path, or a function of the run's number. One earlier call warms up."""
        call = (lambda _: self.get(request)) if isinstance(request, str) else request
        return 1000 * self.p95_seconds(partial(seconds_of, call), runs)

    def p95_seconds(self, measure, runs=None):
        """`measure` takes the run's number, and returns its seconds."""
        measure(0)
        samples = []
        for number in range(1, (runs or self.runs) + 1):
            samples.append(measure(number))
            if number >= _FEWEST_RUNS and sum(samples) > _SECONDS_A_PAGE:
                break
        return p95(samples)

    @property
    def peak_mb(self):
        return peak_mb(self.process.pid)


def peak_mb(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1000 for line in lines if line.startswith("VmHWM")), 0)


def _processor_seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Lab:
    """One workspace and one data folder. `stores` is for whoever fills it."""

    def __init__(self, folder, prose, *, runs):
        self.folder = folder
        self.prose = prose
        self.stores = []
        self._runs = runs
        self.box = Sandbox(folder / "sandbox.sqlite3").start()
        self.workspace = self.box.workspace
        self.settings = processes.connected(self.box)

    def fill(self, **shape):
        self.stores.append(fill(self.workspace, self.prose, **shape))
        return self.stores[-1]

    def use_default_budget(self):
        """Until this is called, the budget is lifted."""
        self.settings = {name: value for name, value in self.settings.items() if "PER_MINUTE" not in name}

    @contextmanager
    def counting(self, latency=LATENCY):
        """Adds the latency to each call, and yields a `Ran` that is filled in on exit."""
        ran = Ran()
        usual_latency = self.box.latency
        self.box.calls.clear()
        self.box.latency = latency
        self.box.record = True
        began = time.perf_counter()
        yield ran
        ran.seconds = time.perf_counter() - began
        self.box.record = False
        self.box.latency = usual_latency
        ran.calls = len(self.box.calls)
        ran.writes = sum(call.method != "GET" for call in self.box.calls)

    def run(self, *args, stdin="", latency=LATENCY, ok=(0,)):
        """Times a whole command, from the start of its process."""
        spent_before = _processor_seconds_of_children()
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            with self.counting(latency) as ran, self.running(*args, stdout=out, stderr=err) as process:
                process.stdin.write(stdin)
                process.stdin.close()
                while process.poll() is None:
                    ran.peak_mb = max(ran.peak_mb, peak_mb(process.pid))
                    time.sleep(0.02)
            out.seek(0)
            err.seek(0)
            ran.out = out.read()
            errors = err.read()
        # A crash has the same exit code as an incomplete result.
        assert process.returncode in ok and "Traceback" not in errors, errors[-2000:] + ran.out[-500:]
        ran.processor_seconds = _processor_seconds_of_children() - spent_before
        return ran

    @contextmanager
    def running(self, *args, **pipes):
        """Yields a command's process, and ends it on exit if it has not ended."""
        process = processes.start(self.folder, *args, settings=self.settings, stdin=subprocess.PIPE, **pipes)
        with process:
            try:
                yield process
            finally:
                process.kill()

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
            yield Site(process, self._runs)
            self.box.latency = 0
        assert not (log := (self.folder / "serve.log").read_text()), log
