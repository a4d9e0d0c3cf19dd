import pytest
from django.db import connections

from console import audit_log
from console.models import AuditEvent, Memory, Step
from console.plans import executor, kinds, unfinished
from console.plans.draft import Draft
from console.plans.steps import memory_step
from console.sandbox import Fault
from tests.holds.helpers import destructive, hold, release
from tests.plans.building import approved, create, delete, states, update
from tests.redacting import redacted
from tests.support import (
    SYSTEM,
    command,
    contents,
    history_of,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
)


@pytest.fixture
def memory(workspace, store, session):
    made, ids = write_versions(
        workspace, store, "/a.md", "pin swordfish\n", "pin swordfish\nmore\n", by=session
    )
    synced()
    return made | {"first": ids[0]}


def every_destructive_step(memory, session):
    row = Memory.objects.get(id=memory["id"])
    yield memory_step(Step.Action.DELETE, row, base_id=row.head_id)
    yield memory_step(Step.Action.REDACT, row, version_id=memory["first"])
    yield Step(action=Step.Action.DELETE_STORE, store_id=row.store_id)
    yield Step(action=Step.Action.DELETE_SESSION, result_id=session)


def test_every_action_that_destroys_is_among_those_tried_here(memory, session):
    named_so = {action for action in Step.Action if "delete" in action or "redact" in action}
    assert {step.action for step in every_destructive_step(memory, session)} == named_so


@pytest.mark.parametrize("covers", ["store", "memory"])
@pytest.mark.parametrize("placed", ["before the preview", "after the approval"])
def test_no_kind_of_plan_deletes_or_redacts(sandbox, store, session, memory, covers, placed):
    place = (store, memory["id"] if covers == "memory" else "")
    if placed == "before the preview":
        hold(*place)
    plans = [
        executor.propose(Draft(kind.name, [step], store), by=SYSTEM)
        for kind in kinds.registered()
        for step in every_destructive_step(memory, session)
    ]
    for plan in plans:
        executor.release(plan, by=SYSTEM)
    hold(*place)
    for plan in plans:
        assert not executor.run(plan).complete
        step = plan.steps.earliest("id")
        assert (step.code, "LIT-7" in step.reason) == ("legal_hold", True), (plan.kind, step.action)
    assert len(plans) > 60
    assert destructive(sandbox) == []


def test_a_hold_placed_a_moment_before_the_write_stops_it(sandbox, store, memory, monkeypatch):
    record = audit_log.record

    def place_meanwhile(*args, **fields):
        if fields.get("outcome") == "started":
            hold(store)
        record(*args, **fields)

    monkeypatch.setattr(audit_log, "record", place_meanwhile)
    executor.run(approved(delete("/a.md")))
    assert destructive(sandbox) == []
    assert list(AuditEvent.objects.filter(action="delete").values_list("outcome", flat=True)) == [
        "started",
        "skipped",
    ]


def test_a_held_memory_is_not_copied_by_a_move_that_cannot_delete_it(workspace, store, memory):
    hold(store, memory["id"])
    plan = approved(create(store, "/b.md", "copy", group="move"), delete("/a.md", group="move"))
    executor.run(plan)
    assert states(plan) == ["held", "held"]
    assert list(contents(workspace, store)) == ["/a.md"]


def test_putting_back_a_new_memory_does_not_delete_it_under_a_hold(sandbox, workspace, store, other, memory):
    def interfere():
        hold(store)
        other.put("/a.md", "changed meanwhile")
        connections.close_all()

    sandbox.faults.append(Fault("POST", "/memories$", hook=interfere))
    plan = approved(create(store, "/b.md", "copy", group="pair"), update("/a.md", content="x", group="pair"))
    assert not executor.run(plan).complete
    assert plan.steps.get(puts_back__isnull=False).code == "legal_hold"
    assert "/b.md" in contents(workspace, store)


def test_only_what_is_held_is_spared_and_retry_finishes_after_the_release(workspace, store, other, memory):
    other.put("/b.md", "b")
    synced()
    plan = approved(delete("/a.md"), delete("/b.md"))
    held = hold(store, memory["id"])
    executor.run(plan)
    assert list(contents(workspace, store)) == ["/a.md"]
    release(held)
    unfinished.retry(plan, by=SYSTEM)
    assert contents(workspace, store) == {}


def test_a_second_hold_still_holds_when_the_first_is_released(sandbox, store, memory):
    first = hold(store)
    hold(store, memory["id"], reference="LIT-8")
    release(first)
    assert "legal hold LIT-8" in executor.run(approved(delete("/a.md"))).first.reason
    assert destructive(sandbox) == []


def test_the_pages_that_delete_say_why_they_did_not(admin, sandbox, store, memory):
    hold(store)
    for path, fields in (
        (url_of(memory, "delete/"), {}),
        (f"/stores/{store}/delete/", {"name": "Support desk"}),
    ):
        assert "under legal hold LIT-7" in text_of(submit(admin, admin.get(path), **fields))
    assert destructive(sandbox) == []


def test_a_redaction_leaves_every_version_and_is_not_called_complete(compliance, workspace, store, memory):
    hold(store)
    page = text_of(redacted(compliance, memory, content="pin\r\nmore\r\n"))
    assert "legal hold LIT-7" in page and "Incomplete" in page
    assert None not in history_of(workspace, memory)


def test_a_command_previews_what_is_held_back(workspace, store, other):
    other.put("/a.md", "the same words")
    other.put("/b.md", "the same words")
    synced()
    hold(store)
    for flags in ([], ["--apply"]):
        ran = command("prune", store, "--duplicates", *flags)
        assert (ran.code, "legal hold LIT-7" in ran.out) == (1, True), ran.err
    assert len(contents(workspace, store)) == 2


def test_editing_goes_on_under_a_hold(workspace, store, memory):
    hold(store)
    assert executor.run(approved(update("/a.md", content="new"))).complete
