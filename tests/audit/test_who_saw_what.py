import json

from django.db import connections
from django.test.utils import CaptureQueriesContext

from console import audit_log
from console.models import AuditEvent
from tests.accounts.helpers import logged
from tests.audit.helpers import add, exported, shown
from tests.support import synced, text_of, url_of


def test_one_memory_has_a_filter_that_its_entries_link_to(compliance, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "text")
    synced()
    mine = add(store_id=store, memory_id=memory["id"])
    add(store_id=store, memory_id="mem_other")
    query = f"?memory={memory['id']}"
    assert f'href="{query}"' in compliance.get("/audit/").content.decode()
    page = compliance.get(f"/audit/{query}")
    assert shown(page) == [mine]
    assert "Showing only the memory /a.md" in text_of(page)
    narrowed = compliance.post("/audit/", {"memory": memory["id"], "person": "user:9"}, follow=True)
    assert (shown(narrowed), narrowed.context["memory_id"]) == ([], memory["id"])
    assert json.loads(exported(compliance, f"memory={memory['id']}&format=jsonl"))["id"] == mine


def test_memories_shown_in_a_list_cost_one_statement_and_stay_out_of_the_way(compliance):
    memories = [("memstore_a", f"mem_{number % 50}") for number in range(100)]
    with CaptureQueriesContext(connections[AuditEvent.objects.db]) as queries:
        audit_log.record_shown("system:root", memories, where="search results")
    assert sum(query["sql"].startswith("INSERT") for query in queries) == 1
    assert AuditEvent.objects.count() == 50
    assert shown(compliance.get("/audit/")) == []
    assert len(shown(compliance.get("/audit/?action=shown"))) == 50
    assert "Was shown mem_7" in text_of(compliance.get("/audit/?memory=mem_7"))
    assert exported(compliance, "format=jsonl").count('"search results"') == 50


def test_what_a_role_refuses_is_recorded(compliance, viewer, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "text")
    synced()
    assert viewer.post(url_of(memory, "delete/")).status_code == 403
    assert logged("actor", "outcome", "store_id", "memory_id") == [
        (viewer.user.actor, "refused", store, memory["id"])
    ]
    said = text_of(compliance.get("/audit/?action=needs_role"))
    assert "viewer-person Lacked the role for Delete memory /a.md" in said


def test_a_refusal_records_neither_typed_words_nor_polling(viewer):
    viewer.get("/stores/Fritz-Lang/memories/Fritz-Lang/delete/")
    viewer.get("/audit/", headers={"HX-Request": "true"})
    assert logged("detail", "store_id", "memory_id") == [("delete_memory", "", "")]
