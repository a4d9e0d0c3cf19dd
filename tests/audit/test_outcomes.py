"""Which "started" rows the page shows as having no outcome."""

from console.models import AuditEvent
from tests.audit.helpers import add, shown
from tests.support import submit, text_of
from tests.transfer.archives import upload


def unanswered(client, starts):
    return sorted(set(shown(client.get("/audit/"))) & set(starts))


def test_a_retried_step_is_not_answered_by_its_earlier_try(compliance):
    step = {"action": "update", "plan_id": "p", "step_id": 1}
    first = add(**step, outcome="started")
    add(**step, outcome="failed")
    retried = add(**step, outcome="started")
    assert unanswered(compliance, [first, retried]) == [retried]
    add(**step)
    assert unanswered(compliance, [first, retried]) == []


def test_parallel_writes_without_a_step_pair_up_by_memory(compliance):
    write = {"action": "update", "plan_id": "p", "store_id": "memstore_a"}
    starts = [add(**write, memory_id=f"mem_{n}", version_id="old", outcome="started") for n in range(4)]
    for number in (2, 0, 3):
        add(**write, memory_id=f"mem_{number}", version_id="new")
    assert unanswered(compliance, starts) == [starts[1]]


def test_redactions_without_a_step_pair_up_by_version(compliance):
    write = {"action": "redact", "plan_id": "p", "memory_id": "mem_1"}
    starts = [add(**write, version_id=version, outcome="started") for version in "ab"]
    add(**write, version_id="b")
    assert unanswered(compliance, starts) == [starts[0]]


def test_creations_without_a_step_pair_up_by_number(compliance):
    write = {"action": "create", "plan_id": "p", "store_id": "memstore_a"}
    starts = [add(**write, outcome="started") for _ in range(12)]
    add(**write, outcome="skipped")
    for number in range(11):
        add(**write, memory_id=f"mem_{number}", request_id=f"req_{number}")
    assert unanswered(compliance, starts) == [starts[-1]]
    add(**write, memory_id="mem_last", step_id=12)
    assert unanswered(compliance, starts) == []


def test_a_new_store_without_a_step_pairs_up(compliance):
    start = add(action="create_store", plan_id="p", outcome="started")
    add(action="create_store", plan_id="p", store_id="memstore_a", target="memstore_a")
    assert unanswered(compliance, [start]) == []


def test_each_write_of_a_real_import_has_its_outcome(compliance, store):
    preview = upload(compliance, store, {f"{number}.md": b"text" for number in range(12)})
    assert "Finished. 12 done" in text_of(submit(compliance, preview, do="apply"))
    for outcome in ("started", "done"):
        rows = AuditEvent.objects.filter(action="create", outcome=outcome)
        assert len({row.step_id for row in rows}) == 12
    assert "No outcome recorded" not in text_of(compliance.get("/audit/"))
