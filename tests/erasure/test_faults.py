"""Whatever goes wrong at whichever call, an erasure ends right or says that it is incomplete."""

import json
import subprocess
import threading
from itertools import count

import pytest
from django.db import connections

from console import budget
from console.erasure import approval, cases, runner
from console.mirror import store_list
from console.models import Erasure
from console.sandbox import Fault
from tests import processes
from tests.erasure.killing import kill_after
from tests.erasure.people import EMAIL, NAME, TERMS, spread, traces
from tests.support import SYSTEM, contents, files_holding, history_of, synced, write_versions

NUMBERS = count()


def approved(terms=TERMS):
    flags = {"delete_named": True, "delete_archived": True}
    case = cases.open_text_case(
        reference=f"PRIV-{next(NUMBERS)}", terms=terms, scope=[], by=SYSTEM, flags=flags
    )
    runner.finish([case])
    approval.approve(case, by=SYSTEM)
    return case


def each_call_in_turn(workspace):
    """Yields the call's number, and a freshly approved case with each kind of write in it."""
    for number in count():
        for old in workspace.stores():
            workspace.delete_store(old["id"])
        store_list.refresh(budget.get_client(), accept_vanished=True)
        store = workspace.create_store("Desk", NAME)["id"]
        memory, _ = write_versions(workspace, store, "/a.md", "hello", f"hello {NAME}")
        workspace.create_memory(store, "/ann-leroux.md", "likes tea")
        case = approved()
        yield number, case
        complete = case.receipt["status"] == "complete"
        assert history_of(workspace, memory)[0] == "hello"
        assert contents(workspace, store)["/a.md"] == "hello [erased]" or not complete
        assert traces(workspace) == [] or not complete
        assert len(history_of(workspace, memory)) <= 3


@pytest.mark.parametrize(
    ("fault", "must_complete"),
    [
        ({"drop": "after"}, True),
        ({"status": 429, "retry_after": 0}, True),
        ({"html": True}, True),
        ({"status": 500, "apply": True, "times": 9}, False),
    ],
)
def test_a_fault_at_every_call_in_turn(sandbox, workspace, fault, must_complete):
    for number, case in each_call_in_turn(workspace):
        sandbox.faults.append(struck := Fault(skip=number, **fault))
        runner.finish([case])
        sandbox.faults.clear()
        assert case.receipt["status"] == "complete" or not must_complete, (number, case.receipt)
        assert case.receipt["status"] == "incomplete" or traces(workspace) == []
        if not struck.hits:
            break
    assert number > 15


def test_a_kill_after_every_call_in_turn(workspace):
    for number, case in each_call_in_turn(workspace):
        killed = kill_after(number, [case])
        runner.finish([case])
        assert (case.receipt["status"], traces(workspace)) == ("complete", []), number
        if not killed:
            break
    assert number > 15


def test_two_erasures_at_once_both_end_right(workspace, store):
    for number in range(6):
        workspace.create_memory(store, f"/{number}.md", f"{NAME} met Bo Nilsson")
    synced()

    def run(case):
        runner.finish([case])
        connections.close_all()

    threads = [threading.Thread(target=run, args=[approved(terms)]) for terms in (NAME, "Bo Nilsson")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [case.receipt["status"] for case in Erasure.objects.all()] == ["complete"] * 2
    assert set(contents(workspace, store).values()) == {"[erased] met [erased]"}
    assert (
        traces(workspace, f"{NAME}\nBo Nilsson") == files_holding(NAME) == files_holding("Bo Nilsson") == []
    )


def test_after_kill_9_the_worker_finishes_and_no_file_or_log_holds_a_term(sandbox, workspace, tmp_path):
    found = spread(workspace)
    workspace.delete_memory(found.desk, found.bystander["id"])
    workspace.expire([found.bystander["memory_version_id"]])
    settings = processes.connected(sandbox)
    with (tmp_path / "erase.log").open("w") as log:
        arguments = ["erase", "--reference", "PRIV-1", "--apply", "--delete-archived"]
        process = processes.start(
            tmp_path, *arguments, settings=settings, stdin=subprocess.PIPE, stdout=log, stderr=log
        )
        sandbox.faults.append(Fault("POST", "/redact$", hook=process.kill))
        process.communicate(TERMS)
    assert process.returncode == -9
    assert files_holding(NAME, tmp_path / "data")
    resumed = processes.run(tmp_path, "worker", "--once", settings=settings)
    (tmp_path / "worker.log").write_text(resumed.stdout + resumed.stderr)
    assert (resumed.returncode, traces(workspace)) == (0, [])
    # The API keeps a store's description with each session that attached it, where erasure cannot reach.
    workspace.delete_session(found.session)
    for term in (NAME, EMAIL, "ann-leroux"):
        assert files_holding(term, tmp_path) == []
    again = processes.run(tmp_path, *arguments, "--json", settings=settings, stdin=TERMS)
    assert json.loads(again.stdout)["counts"]["versions_redacted"] == 0
