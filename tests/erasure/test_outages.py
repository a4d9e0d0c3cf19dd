"""A case waits out trouble, says so, and goes on by itself."""

import signal
import subprocess
import time

import pytest

from console.erasure import hooks
from console.models import Erasure
from console.sandbox import Fault
from tests import processes
from tests.erasure.people import NAME, TERMS, preview, traces
from tests.support import files_holding, submit, text_of


def work_until(state):
    for _ in range(200):
        hooks.run_erasures(0)
        if Erasure.objects.get().state == state:
            return
        time.sleep(0.02)
    raise AssertionError(Erasure.objects.get().state)


@pytest.mark.parametrize("trouble", [{"status": 529}, {"status": 429, "retry_after": 0}])
@pytest.mark.parametrize("stage", ["searching", "erasing", "verifying"])
def test_an_outage_in_any_stage_is_waited_out(patient, compliance, sandbox, workspace, store, stage, trouble):
    workspace.create_memory(store, "/a.md", NAME)
    outage = Fault(times=None, **trouble)
    if stage == "searching":
        sandbox.faults.append(outage)
        page = compliance.post(
            "/erasures/new/", {"do": "find", "reference": "R-1", "terms": NAME}, follow=True
        )
    else:
        page = submit(compliance, preview(compliance), do="erase")
    if stage == "erasing":
        sandbox.faults.append(outage)
    if stage == "verifying":
        sandbox.faults.append(Fault("POST", "/redact$", after=lambda: sandbox.faults.append(outage)))
    url = page.wsgi_request.path

    # It returns while the outage lasts, so the worker's thread is free.
    hooks.run_erasures(0)
    assert Erasure.objects.get().state == stage
    assert "goes on by itself" in text_of(compliance.get(url))

    outage.lift()
    if stage == "searching":
        work_until("preview")
        submit(compliance, compliance.get(url), do="erase")
    work_until("finished")
    assert Erasure.objects.get().receipt["status"] == "complete"
    assert traces(workspace) == []


def test_cancelling_ends_the_wait(patient, compliance, sandbox, workspace, store):
    workspace.create_memory(store, "/a.md", NAME)
    page = submit(compliance, preview(compliance), do="erase")
    sandbox.faults.append(Fault(status=529, times=None))
    hooks.run_erasures(0)
    submit(compliance, page, do="stop")
    work_until("finished")
    assert Erasure.objects.get().receipt["status"] == "incomplete"


def stopped_in_the_first_catch_up(sandbox, folder, how, *flags):
    arguments = ["erase", "--reference", "PRIV-1", *flags]
    process = processes.start(
        folder, *arguments, settings=processes.connected(sandbox), stdin=subprocess.PIPE
    )
    sandbox.faults.append(Fault("GET", "/memory_versions$", hook=lambda: process.send_signal(how)))
    process.communicate(TERMS)


def test_a_command_killed_in_its_first_catch_up_is_resumed(sandbox, workspace, store, tmp_path):
    workspace.create_memory(store, "/ann-leroux.md", NAME)
    stopped_in_the_first_catch_up(sandbox, tmp_path, signal.SIGKILL, "--apply", "--delete-named")
    assert processes.run(tmp_path, "worker", "--once", settings=processes.connected(sandbox)).returncode == 0
    assert traces(workspace) == []
    assert workspace.memories(store) == []


def test_a_preview_that_is_told_to_stop_leaves_no_term(sandbox, store, tmp_path):
    stopped_in_the_first_catch_up(sandbox, tmp_path, signal.SIGTERM)
    assert files_holding(NAME, tmp_path / "data") == []
