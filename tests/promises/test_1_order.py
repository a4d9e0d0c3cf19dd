import pytest
from django.db import connections

from console import worker
from console.models import AuditEvent, Memory, Plan, Step
from console.plans import executor
from console.plans.draft import Draft
from console.plans.steps import memory_step
from console.sandbox import Fault
from tests.forms import fields_of
from tests.redacting import previewed, redacted
from tests.support import SYSTEM, history_of, submit, synced, text_of, write_versions, writes


@pytest.fixture
def memory(workspace, store):
    made, _ = write_versions(workspace, store, "/a.md", "pin swordfish\n", "pin swordfish\nmore\n")
    synced()
    return made


def test_the_new_head_is_written_before_any_redaction(compliance, sandbox, workspace, memory):
    redacted(compliance, memory, content="pin\r\nmore\r\n")
    assert [call.path.endswith("/redact") for call in writes(sandbox)] == [False, True, True]
    assert history_of(workspace, memory) == [None, None, "pin\nmore\n"]


def test_the_memory_is_deleted_before_any_redaction(compliance, sandbox, workspace, memory):
    redacted(compliance, memory, delete="on")
    assert [call.method for call in writes(sandbox)] == ["DELETE", "POST", "POST", "POST"]
    assert {version["path"] for version in workspace.versions(memory["memory_store_id"])} == {None}


@pytest.mark.parametrize("fault", [{"status": 400}, {"status": 500}, {"drop": "before"}, {"status": 429}])
def test_if_the_write_fails_nothing_is_redacted(compliance, sandbox, workspace, memory, fault):
    sandbox.faults.append(Fault("POST", r"/memories/", times=None, **fault))
    page = redacted(compliance, memory, content="my clean text")
    assert not [call for call in sandbox.calls if call.path.endswith("/redact")]
    assert "Nothing was redacted" in text_of(page)
    assert fields_of(page)["content"] == ["my clean text"]


def test_a_long_redaction_keeps_the_typed_text_if_its_write_fails(compliance, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", *(f"swordfish\n{n}" for n in range(20)))
    synced()
    sandbox.faults.append(Fault("POST", r"/memories/", status=400))
    page = redacted(compliance, memory, content="19")
    worker.once(worker.Phase.CHANGE)
    assert None not in history_of(workspace, memory)
    submit(compliance, page, do="redact")
    worker.once(worker.Phase.CHANGE)
    assert history_of(workspace, memory) == [None] * 20 + ["19"]


def test_a_plan_killed_just_after_its_write_failed_redacts_nothing(sandbox, workspace, memory):
    row = Memory.objects.get()
    oldest = row.versions.earliest("created_at").id
    steps = [
        memory_step(Step.Action.UPDATE, row, state=Step.State.FAILED),
        memory_step(Step.Action.REDACT, row, version_id=oldest),
    ]
    executor.release(executor.propose(Draft("redact", steps), by=SYSTEM), by=SYSTEM)
    worker.once(worker.Phase.CHANGE)
    assert Plan.objects.get().state == Plan.State.ENDED
    assert writes(sandbox) == []


def test_the_executor_never_asks_to_redact_a_live_head(sandbox, memory):
    row = Memory.objects.get()
    result = executor.apply(
        Draft("redact", [memory_step(Step.Action.REDACT, row, version_id=row.head_id)]), by=SYSTEM
    )
    assert result.first.code == "head"
    assert writes(sandbox) == []


def test_the_audit_row_is_stored_before_the_call(compliance, sandbox, memory):
    seen = []

    def look():
        seen.append(list(AuditEvent.objects.filter(action="redact").values_list("outcome", flat=True)))
        connections.close_all()

    preview = previewed(compliance, memory, content="clean")
    sandbox.faults.append(Fault("POST", "/redact$", hook=look))
    submit(compliance, preview, do="redact", reference="PRIV-1")
    assert seen == [["started"]]
    done = AuditEvent.objects.filter(action="redact", outcome="done").first()
    assert (done.actor, done.reference, bool(done.request_id)) == (compliance.user.actor, "PRIV-1", True)
