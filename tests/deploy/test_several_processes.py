import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import requests

from console.sandbox import Fault
from tests import processes
from tests.support import contents, writes

# Approves a plan that is too large to run at once, and so is left to the workers.
_PLAN = """
from console.models import Step
from console.plans import draft, executor
steps = [Step(action="create", store_id="{store}", path=f"/{{n}}.md", content=str(n)) for n in range({count})]
executor.apply(draft.Draft("import", steps, "{store}"), by="system:tests")
"""
# A worker that waits seconds, not most of a minute, for what a killed one left behind.
_HASTY_WORKER = """
from django.conf import settings
from django.core.management import call_command
settings.LEASE_SECONDS, settings.LISTING_WAIT_SECONDS = 6, 2
call_command("worker", once=True)
"""


@contextmanager
def started(folder, settings, *commands):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with ExitStack() as stack:
        running = []
        for args in commands:
            running.append(stack.enter_context(processes.start(folder, *args, settings=settings, **pipes)))
            stack.callback(running[-1].kill)
        yield running


def approve_plan(folder, settings, store, count):
    for args in (["sync"], ["shell", "-c", _PLAN.format(store=store, count=count)]):
        ran = processes.run(folder, *args, settings=settings)
        assert ran.returncode == 0, ran.stderr


def test_processes_that_start_together_on_an_empty_database_all_come_up(tmp_path, shared):
    serve = ["serve", "--port", 0]
    with started(tmp_path, shared, serve, serve, ["worker", "--once"], ["sync"]) as running:
        for process in running[2:]:
            assert process.wait() == 0, process.stderr.read()
        for process in running[:2]:
            url = process.stdout.readline().split()[4]
            assert requests.get(f"{url}healthz", proxies={"http": ""}).text == "ok\n"
            process.terminate()
            assert (process.wait(), process.stderr.read()) == (0, "")


def test_other_workers_finish_the_plan_of_a_killed_one_and_repeat_no_step(tmp_path, shared, sandbox, store):
    approve_plan(tmp_path, shared, store, 40)
    midway, killed = threading.Event(), threading.Event()
    sandbox.faults.append(Fault(method="POST", skip=20, hook=lambda: (midway.set(), killed.wait(60))))
    worker = ["shell", "-c", _HASTY_WORKER]
    with started(tmp_path, shared, worker) as (first,):
        assert midway.wait(60)
        first.kill()
        killed.set()
    with started(tmp_path, shared, worker, worker) as others:
        assert [process.wait() for process in others] == [0, 0]
    assert contents(sandbox.workspace, store) == {f"/{n}.md": str(n) for n in range(40)}
    assert Counter(call.status for call in writes(sandbox) if call.status) == {200: len(writes(sandbox))}
    assert len(sandbox.workspace.versions(store)) == 40


def test_processes_share_one_rate_budget(tmp_path, shared, sandbox, workspace):
    for number in range(200):
        workspace.create_store(f"Store {number}")
    with started(
        tmp_path, shared | {"CONSOLE_READS_PER_MINUTE": 300}, ["sync"], ["sync"], ["sync"]
    ) as running:
        while len(sandbox.calls) < 40 and all(process.poll() is None for process in running):
            time.sleep(0.05)
    times = sorted(call.at for call in sandbox.calls)
    # A slow machine only makes calls rarer. Three budgets would allow 54 calls at once.
    assert 40 <= len(times) <= 30 + (times[-1] - times[0]) * 270 / 60
