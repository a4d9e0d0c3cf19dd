"""A write that may have happened is never taken for one that did not."""

from itertools import count, product

import pytest

from console.api.transport import Transport
from console.budget import Priority
from console.db import leases
from console.mirror import ingest
from console.models import Step
from console.plans import executor, running, typed_text, unfinished
from console.sandbox import Fault
from tests.plans.building import BEFORE, approved, create, delete, moving_a_line, states, update
from tests.support import SYSTEM, contents, synced, writes

MOVED = BEFORE | {"/a.md": "a\nline\n", "/b.md": "b\n"}


@pytest.fixture(autouse=True)
def files(other):
    for path, text in BEFORE.items():
        other.put(path, text)
    synced()


def losing_the_last_race(sandbox, store, other):
    """Three writes are made, and then three more put them back."""
    sandbox.faults.append(
        Fault("GET", other.id_at("/b.md"), skip=1, hook=lambda: other.put("/b.md", "theirs"))
    )
    return approved(
        create(store, "/new.md", "new", group="g"),
        update("/a.md", path="/z.md", content="z", group="g"),
        delete("/c.md", group="g"),
        update("/b.md", content="b\n", group="g"),
    )


def test_an_internal_error_after_a_write_does_not_make_retry_lose_the_line(workspace, store, monkeypatch):
    keep = ingest.heads

    def failing_once(store_id, memories):
        if memories[0].content == "b\n":
            monkeypatch.setattr(ingest, "heads", keep)
            raise OSError
        return keep(store_id, memories)

    monkeypatch.setattr(ingest, "heads", failing_once)
    plan = approved(*moving_a_line())
    executor.run(plan)
    unfinished.retry(plan, by=SYSTEM)
    assert contents(workspace, store) == MOVED
    assert not plan.unfinished


def test_a_lost_reply_whose_source_is_then_redacted_keeps_the_line(sandbox, workspace, store, other):
    source = other.put("/b.md", "b\n")
    other.put("/b.md", "b\nline\n")
    synced()
    add = update("/a.md", content="a\nline\n", group="g")
    plan = approved(add, update("/b.md", source_ids=[source], group="g"))
    lost = Fault("POST", other.id_at("/b.md"), drop="after", after=lambda: workspace.redact(store, source))
    sandbox.faults.append(lost)
    executor.run(plan)
    assert contents(workspace, store) == MOVED


def test_a_lost_reply_hidden_by_a_later_write_keeps_the_line(sandbox, workspace, store, other, patient):
    sandbox.quirks.listing_lag = 3600
    lost = Fault("POST", other.id_at("/b.md"), drop="after", after=lambda: other.put("/b.md", "b\nmore\n"))
    sandbox.faults.append(lost)
    plan = approved(*moving_a_line())
    executor.run(plan)
    sandbox.quirks.listing_lag = 0
    executor.finish(plan)
    assert states(plan) == ["done", "done"]
    assert contents(workspace, store) == MOVED | {"/b.md": "b\nmore\n"}


def test_a_step_withdrawn_while_its_group_runs_stops_the_rest(sandbox, workspace, store):
    plan = approved(create(store, "/new.md", "new", group="g"), *moving_a_line())
    adding = Step.objects.filter(content="a\nline\n")
    sandbox.faults.append(Fault("POST", "/memories$", hook=lambda: typed_text.withdraw(adding)))
    executor.run(plan)
    assert contents(workspace, store) == BEFORE


def test_a_group_left_half_done_by_a_cancel_in_an_outage_stays_in_sight(sandbox, patient):
    plan = approved(*moving_a_line(), delete("/c.md", stage=1))
    sandbox.faults.append(Fault("POST", "/memories/", skip=1, times=None, status=529))
    executor.run(plan)
    executor.cancel(plan)
    executor.run(plan)
    assert states(plan)[0] == "done"
    assert list(unfinished.plans()) == [plan]


def test_a_step_that_retry_puts_back_says_why(sandbox):
    plan = approved(*moving_a_line())
    sandbox.faults.append(Fault("POST", "/memories/", skip=1, times=2, status=400))
    executor.run(plan)
    unfinished.retry(plan, by=SYSTEM)
    assert "put back" in plan.steps.get(state=Step.State.PUT_BACK).reason


@pytest.mark.parametrize(("method", "skip"), [*product(["POST"], range(4)), *product(["DELETE"], range(2))])
def test_a_group_is_put_back_whichever_reply_is_lost(sandbox, workspace, store, other, method, skip):
    lost = Fault(method, skip=skip, drop="after")
    sandbox.faults.append(lost)
    plan = losing_the_last_race(sandbox, store, other)
    executor.run(plan)
    assert lost.hits == 1
    assert contents(workspace, store) == BEFORE | {"/b.md": "theirs"}
    assert states(plan) == ["put_back"] * 3 + ["skipped"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("write", range(6))
@pytest.mark.parametrize("lands", [False, True])
def test_a_group_is_put_back_whichever_write_it_is_killed_at(
    sandbox, workspace, store, other, monkeypatch, write, lands
):
    plan = losing_the_last_race(sandbox, store, other)
    send = Transport._send
    numbers = count()

    def dying(transport, method, *rest):
        if method == "GET" or next(numbers) != write:
            return send(transport, method, *rest)
        if lands:
            send(transport, method, *rest)
        raise Killed

    monkeypatch.setattr(Transport, "_send", dying)
    with pytest.raises(Killed):
        executor.run(plan)
    executor.run(plan)
    assert contents(workspace, store) == BEFORE | {"/b.md": "theirs"}
    assert states(plan) == ["put_back"] * 3 + ["skipped"]
    assert len(writes(sandbox)) == 6


def test_a_cancelled_plan_with_a_write_in_doubt_stays_in_sight_without_its_text(sandbox, store, patient):
    plan = approved(create(store, "/new.md", "typed"), create(store, "/later.md", "typed", stage=1))
    sandbox.faults.append(Fault("POST", after=lambda: sandbox.faults.append(outage), drop="after"))
    outage = Fault(times=None, status=529)
    assert executor.run(plan).waiting
    executor.cancel(plan)
    executor.run(plan)
    assert "not known whether" in plan.leftovers.get().reason
    assert not Step.objects.filter(content="typed").exists()


def test_retry_does_not_forget_a_doubt_because_another_plan_has_the_memory(
    sandbox, workspace, store, other, monkeypatch
):
    outage = Fault(times=None, status=529)
    sandbox.faults.append(
        Fault("POST", other.id_at("/b.md"), after=lambda: sandbox.faults.append(outage), drop="after")
    )
    plan = approved(*moving_a_line())
    executor.run(plan)
    outage.lift()
    monkeypatch.setitem(running._WAIT_FOR_MEMORY, Priority.PAGE, 0)
    with leases.hold(f"memory:{other.id_at('/b.md')}"):
        unfinished.retry(plan, by=SYSTEM)
    assert plan.unfinished
    unfinished.retry(plan, by=SYSTEM)
    assert contents(workspace, store) == MOVED
    assert not plan.unfinished
