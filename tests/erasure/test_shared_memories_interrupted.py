"""A shared write is seen through, and counted for each case, after a lost reply, an outage or a kill."""

import json
import random

import pytest

from console.erasure import cases, runner
from console.models import AuditEvent, Erasure, Step
from console.sandbox import Fault
from tests.erasure.batches import statuses
from tests.erasure.customers import identity
from tests.erasure.killing import kill_after
from tests.erasure.sharing import (
    REREAD,
    UPDATE,
    addresses,
    approve,
    approved_texts,
    done,
    opened,
    table,
)
from tests.support import SYSTEM, contents, history_of


def test_a_neighbour_finds_out_what_came_of_a_write_whose_reply_was_lost(
    patient, admin, sandbox, workspace, calls, monkeypatch
):
    approve(opened(admin))
    first = Erasure.objects.filter(reference="R-0")
    sandbox.faults.append(Fault(*UPDATE, drop="after"))
    sandbox.faults.append(outage := Fault(*REREAD, skip=1, status=500, times=None))
    runner.advance(first)
    outage.lift()
    runner.advance(Erasure.objects.exclude(reference="R-0"))
    assert statuses() == {"R-1": "complete", "R-2": "complete"}
    runner.advance(first)

    assert history_of(workspace, calls) == [None, table(3, 4)]
    assert [done(f"R-{number}")[0] for number in range(3)] == [1, 1, 1]
    assert statuses()["R-0"] == "complete"


def cancel_in_doubt(sandbox, batch, write, read, *, drop, cancelled):
    """The first case's write gets no reply, reads fail, and meanwhile some cases are cancelled and end."""
    outage = Fault(*read, status=500, times=None)
    sandbox.faults.append(Fault(*write, drop=drop, hook=lambda: sandbox.faults.append(outage)))
    runner.advance(Erasure.objects.filter(reference="R-0"))
    for number in cancelled:
        cases.stop(batch[number], by=SYSTEM)
        runner.advance(Erasure.objects.filter(id=batch[number].id))
    assert set(statuses()) == {f"R-{number}" for number in cancelled}
    outage.lift()
    runner.advance(Erasure.objects.all())


@pytest.mark.parametrize("drop", ["before", "after"])
@pytest.mark.parametrize("cancelled", [[0], [1], [0, 1]])
def test_a_write_in_doubt_outlasts_the_cases_that_are_cancelled(
    patient, admin, sandbox, workspace, calls, cancelled, drop
):
    batch = opened(admin)
    approve(batch)
    cancel_in_doubt(sandbox, batch, UPDATE, REREAD, drop=drop, cancelled=cancelled)

    still_listed = cancelled if drop == "before" else []
    assert history_of(workspace, calls) == [None, table(*still_listed, 3, 4)]
    for reference in {"R-0", "R-1", "R-2"} - {f"R-{number}" for number in cancelled}:
        assert (statuses()[reference], done(reference)) == ("complete", (1, 1))
        assert outcomes(reference, "update").count("done") == 1
    assert not Step.objects.filter(state=Step.State.SENT)


def test_so_does_a_redaction_in_doubt(patient, admin, sandbox, workspace, calls):
    batch = opened(admin)
    approve(batch)
    read = ("GET", "/memory_versions/[^/]+$")
    cancel_in_doubt(sandbox, batch, ("POST", "/redact$"), read, drop="after", cancelled=[0])

    assert history_of(workspace, calls) == [None, table(3, 4)]
    assert [done("R-1"), done("R-2")] == [(1, 1)] * 2


def test_a_write_stays_unknown_once_all_its_cases_are_cancelled(patient, admin, sandbox, calls):
    batch = opened(admin)
    approve(batch)
    cancel_in_doubt(sandbox, batch, UPDATE, REREAD, drop="after", cancelled=[0, 1, 2])

    assert list(statuses().values()) == ["incomplete"] * 3
    assert Step.objects.get(action=Step.Action.UPDATE).code == "unknown"
    assert [outcomes(case.reference, "update") for case in batch] == [["started", "failed"]] * 3


def turned_away(sandbox, call):
    """Lets the first case meet the rate limit with a step that is for all."""
    sandbox.faults.append(limit := Fault(*call, status=429, retry_after=0, times=None))
    runner.advance(Erasure.objects.filter(reference="R-0"))
    limit.lift()


def outcomes(reference, action):
    rows = AuditEvent.objects.filter(reference=reference, action=action).order_by("id")
    return list(rows.values_list("outcome", flat=True))


def test_a_neighbour_that_is_cancelled_while_the_write_waits(patient, admin, sandbox, workspace, calls):
    batch = opened(admin)
    approve(batch)
    turned_away(sandbox, UPDATE)
    cases.stop(batch[1], by=SYSTEM)
    runner.advance(Erasure.objects.filter(reference="R-1"))
    runner.advance(Erasure.objects.all())

    assert statuses() == {"R-0": "complete", "R-1": "incomplete", "R-2": "complete"}
    assert history_of(workspace, calls) == [None, table(1, 3, 4)]
    assert outcomes("R-1", "update") == ["started", "skipped"]


def test_a_redaction_that_waited_is_recorded_once(patient, admin, sandbox, workspace, calls):
    approve(opened(admin))
    turned_away(sandbox, ("POST", "/redact$"))
    runner.advance(Erasure.objects.exclude(reference="R-0"))
    runner.advance(Erasure.objects.all())

    assert [done(f"R-{number}") for number in range(3)] == [(1, 1)] * 3
    assert outcomes("R-1", "redact") == ["started", "started", "done", "skipped"]


@pytest.mark.parametrize("backwards", [False, True])
def test_a_kill_after_each_call_whichever_case_goes_on_first(workspace, backwards):
    for number in range(5):
        memory, batch = approved_texts(workspace, number, addresses(0, 1), addresses(0, 1, 2, 3))
        kill_after(number, batch)
        for case in reversed(batch) if backwards else batch:
            runner.finish([case])

        assert history_of(workspace, memory) == [None, None, "To: [erased]\n" * 3 + addresses(3)], number
        assert [case.receipt["status"] for case in batch] == ["complete"] * 3
        assert [done(case.reference) for case in batch] == [(1, 2), (1, 2), (1, 1)], number


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_an_agent_a_lost_reply_a_kill_and_a_cancel(sandbox, workspace, seed):
    rng = random.Random(seed)
    memory, batch = approved_texts(workspace, seed, addresses(0, 1), addresses(0, 1, 2, 3))
    store = memory["memory_store_id"]

    def head():
        return contents(workspace, store)["/calls.md"]

    def write():
        workspace.update_memory(store, memory["id"], content=head() + f"New {addresses(again)}")

    again = rng.randrange(3)
    sandbox.faults.append(Fault(skip=rng.randrange(5), hook=write))
    sandbox.faults.append(Fault("POST", skip=rng.randrange(3), drop=rng.choice(["before", "after"])))
    kill_after(rng.randrange(8), batch)
    person = rng.randrange(3)
    cases.stop(batch[person], by=SYSTEM)
    mentions = head().count(identity(person)[1])
    for number in rng.sample(range(3), 3):
        runner.finish([batch[number]])
        is_gone = identity(number)[1] not in json.dumps(workspace.versions(store))
        assert (batch[number].receipt["status"] == "complete") == is_gone
        assert is_gone or number == person

    assert head().count("New To: ") == 1
    assert addresses(3) in head()
    assert head().count(identity(person)[1]) >= mentions
    redacted = {version["id"] for version in workspace.versions(store) if version["redacted_at"]}
    assert {key for case in batch for key in case.receipt["ids"]["versions_redacted"]} == redacted
