import pytest

from console.models import Step
from console.plans import executor, unfinished
from console.sandbox import Fault
from tests.plans.building import BEFORE, approved, create, delete, moving_a_line, states, update
from tests.support import SYSTEM, contents, synced, writes


@pytest.fixture(autouse=True)
def files(other):
    for path, text in BEFORE.items():
        other.put(path, text)
    synced()


def test_a_group_runs_in_order_of_stage(workspace, store):
    plan = approved(create(store, "/a.md", "new", group="g", stage=1), delete("/a.md", group="g"))
    assert executor.run(plan).complete
    assert contents(workspace, store)["/a.md"] == "new"


def test_a_held_step_holds_its_group_and_no_other_step(workspace, store):
    add, remove = moving_a_line()
    add.state = Step.State.HELD
    executor.run(approved(add, remove, delete("/c.md")))
    assert contents(workspace, store) == {"/a.md": "a\n", "/b.md": "b\nline\n"}


def test_nothing_is_written_if_a_later_step_is_already_out_of_date(sandbox, other):
    plan = approved(*moving_a_line())
    other.put("/b.md", "b\nline\nmore\n")
    assert not executor.run(plan).complete
    assert writes(sandbox) == []


def test_what_was_done_is_put_back_when_the_last_step_loses_a_race(sandbox, workspace, store, other):
    plan = approved(
        create(store, "/new.md", "new", group="g"),
        update("/a.md", path="/aside", group="g"),
        update("/a.md", path="/z.md", content="z", group="g"),
        delete("/c.md", group="g"),
        update("/b.md", content="b\n", group="g"),
    )
    sandbox.faults.append(Fault("POST", other.id_at("/b.md"), hook=lambda: other.put("/b.md", "theirs")))
    result = executor.run(plan)
    assert contents(workspace, store) == BEFORE | {"/b.md": "theirs"}
    assert result.tally == "0 done, 1 skipped, 4 put back"
    assert not result.read_back.exists()


def test_retry_finishes_putting_back(sandbox, workspace, store, other):
    plan = approved(*moving_a_line())
    sandbox.faults.append(Fault("POST", "/memories/", skip=1, times=2, status=400))
    executor.run(plan)
    assert states(plan) == ["done", "failed"]
    unfinished.retry(plan, by=SYSTEM)
    assert states(plan) == ["put_back", "failed"]
    assert contents(workspace, store) == BEFORE


def test_a_group_that_has_begun_is_seen_through_a_cancel(sandbox, workspace, store):
    plan = approved(*moving_a_line(), delete("/c.md", stage=1))
    sandbox.faults.append(Fault("POST", "/memories/", hook=lambda: executor.cancel(type(plan)(id=plan.id))))
    executor.run(plan)
    assert contents(workspace, store) == BEFORE | {"/a.md": "a\nline\n", "/b.md": "b\n"}


def test_a_group_goes_on_where_an_outage_stopped_it(sandbox, workspace, store, patient):
    plan = approved(*moving_a_line())
    sandbox.faults.append(outage := Fault("POST", "/memories/", skip=1, times=None, status=529))
    assert executor.run(plan).waiting
    outage.lift()
    assert executor.finish(plan).complete
    assert contents(workspace, store) == BEFORE | {"/a.md": "a\nline\n", "/b.md": "b\n"}
