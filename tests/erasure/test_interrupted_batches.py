"""A batch that is killed or cut off at any point goes on, and never calls a request complete too early."""

import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from datetime import timedelta

import pytest
from django.db.models import F

from console.erasure import hooks, states
from console.models import Erasure, Lease, Plan
from console.sandbox import Fault
from tests import processes
from tests.erasure.batches import open_and_answer, statuses
from tests.erasure.customers import identity, plant, request_list, still_there
from tests.support import files_holding, submit, synced, write_versions

STORES = 30
REQUESTS = 3
ALL_COMPLETE = {f"R-{number}": "complete" for number in range(REQUESTS)}
BYSTANDERS = {"R-3", "R-4"}

# In the order of a batch: a call, and whether the API has carried it out when the process dies.
KILL_POINTS = [
    ("GET", "/memory_versions$", 10, "hook"),
    ("DELETE", "/memory_stores/[^/]+$", 0, "after"),
    ("POST", "/memories/[^/]+$", 0, "hook"),
    ("POST", "/redact$", 0, "after"),
    ("POST", "/memories/[^/]+$", 0, "after"),
    ("POST", "/redact$", 1, "hook"),
    ("GET", "/dreams$", 0, "hook"),
    ("GET", "/memories$", 0, "after"),
]


def query(folder, sql, file="console.sqlite3"):
    with closing(sqlite3.connect(folder / "data" / file)) as database, database:
        return database.execute(sql).fetchall()


def test_a_command_that_is_killed_again_and_again_finishes_the_same_cases(sandbox, workspace, tmp_path):
    team = plant(workspace, STORES, mentioned=5)
    note = f"Wrote to {identity(1)[1]} and to {identity(2)[1]}"
    write_versions(workspace, team, "/sent.md", note, f"{note} today")
    (tmp_path / "list.csv").write_text(request_list(REQUESTS))
    arguments = ("erase_people", "list.csv", "--delete-stores", "--apply", "--json")
    settings = processes.connected(sandbox)
    for method, path, skip, moment in KILL_POINTS:
        process = processes.start(tmp_path, *arguments, settings=settings, stderr=subprocess.DEVNULL)
        sandbox.faults.append(Fault(method, path, skip=skip, **{moment: process.kill}))
        assert process.wait() == -signal.SIGKILL, (method, path)
        assert query(tmp_path, "SELECT id FROM console_erasure WHERE state = 'finished'") == []
        # Otherwise each run would first wait for them to run out.
        query(tmp_path, "DELETE FROM console_lease", "console.sqlite3.ledger")

    ran = processes.run(tmp_path, *arguments, settings=settings)

    receipts = [json.loads(line) for line in ran.stdout.splitlines()]
    assert {receipt["reference"]: receipt["status"] for receipt in receipts} == ALL_COMPLETE
    assert query(tmp_path, "SELECT count(*) FROM console_erasure") == [(REQUESTS,)]
    assert still_there(workspace, 5) == BYSTANDERS
    assert files_holding(identity(0)[1], tmp_path / "data") == []


@pytest.fixture
def approved(admin, workspace):
    plant(workspace, STORES, mentioned=5)
    synced()
    open_and_answer(admin, REQUESTS)
    submit(admin, admin.get("/erasures/together/"))


def assert_no_false_complete(workspace):
    complete = {reference for reference, status in statuses().items() if status == "complete"}
    assert not complete & still_there(workspace, REQUESTS)


class Crash(BaseException):
    pass


def test_a_crash_at_every_change_of_state_loses_nothing(approved, workspace, monkeypatch):
    move = states.move
    crashed = set()

    def crash_once(case, *, to, **options):
        point = (case.id, to, bool(case.receipt))
        if point not in crashed:
            crashed.add(point)
            raise Crash
        return move(case, to=to, **options)

    monkeypatch.setattr(states, "move", crash_once)
    for _ in range(20):
        with suppress(Crash):
            hooks.run_erasures(0)
        assert_no_false_complete(workspace)
    assert (statuses(), len(crashed)) == (ALL_COMPLETE, 3 * REQUESTS)
    assert still_there(workspace, 5) == BYSTANDERS
    assert not Lease.objects.exists()


@pytest.mark.parametrize("trouble", [{"status": 529}, {"drop": "after"}], ids=["refused", "answers lost"])
def test_outages_of_ten_minutes_all_through_a_batch_are_waited_out(
    approved, sandbox, workspace, settings, trouble
):
    settings.OUTAGE_WAIT_SECONDS = 24 * 3600
    ten_minutes_longer = F("waiting_since") - timedelta(minutes=10)
    outages = 0
    while len(statuses()) < REQUESTS:
        outage = Fault(skip=3 + outages, times=None, **trouble)
        sandbox.faults.append(outage)
        hooks.run_erasures(0)
        Erasure.objects.update(waiting_since=ten_minutes_longer)
        Plan.objects.update(waiting_since=ten_minutes_longer)
        time.sleep(settings.OUTAGE_PAUSE_SECONDS[1])
        hooks.run_erasures(0)
        assert_no_false_complete(workspace)
        outage.lift()
        time.sleep(settings.OUTAGE_PAUSE_SECONDS[1])
        outages += 1
        assert outages < 40
    assert (statuses(), outages > 5) == (ALL_COMPLETE, True)
    assert still_there(workspace, 5) == BYSTANDERS
