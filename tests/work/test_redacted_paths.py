"""Plans and the audit log outlive a memory. Neither shows a path that was redacted outside the console."""

import pytest

from console.audit_log import record
from console.models import Plan
from tests.redacting import redacted
from tests.support import SYSTEM, synced, text_of, url_of, write_versions

SECRET = "/ida-lund-hiv.md"
PHONE = "202-555-0143"


@pytest.fixture
def deleted(workspace, store, session):
    memory = workspace.create_memory(store, SECRET, f"Ring {PHONE}")
    workspace.delete_memory(store, memory["id"], session)
    synced()
    return memory


def undo_preview(client, workspace, deleted, session):
    return client.post(f"/sessions/{session}/undo/").url


def audit_log(client, workspace, deleted, session):
    client.get(url_of(deleted, f"versions/{deleted['memory_version_id']}/"))
    return "/audit/"


def audit_filter(client, workspace, deleted, session):
    return f"/audit/?memory={deleted['id']}"


def another_memorys_redaction(client, workspace, deleted, session):
    memory, _ = write_versions(workspace, deleted["memory_store_id"], "/a.md", f"Phone: {PHONE}")
    synced()
    redacted(client, memory, content="Phone:")
    return Plan.objects.get().get_absolute_url()


@pytest.mark.parametrize("reach", [undo_preview, audit_log, audit_filter, another_memorys_redaction])
def test_a_deleted_memorys_path_shows_until_it_is_redacted(
    compliance, workspace, store, session, deleted, reach
):
    url = reach(compliance, workspace, deleted, session)
    assert SECRET in compliance.get(url).text
    for version in workspace.versions(store, deleted["id"]):
        workspace.redact(store, version["id"])
    assert SECRET not in compliance.get(url).text


def test_the_audit_log_asks_about_ten_stores_and_withholds_the_other_paths(compliance, sandbox, workspace):
    for number in range(12):
        store = workspace.create_store(f"Store {number}")["id"]
        memory = workspace.create_memory(store, SECRET, "text")
        workspace.delete_memory(store, memory["id"])
        record(SYSTEM, "delete", store_id=store, memory_id=memory["id"])
    synced()
    sandbox.calls.clear()
    page = text_of(compliance.get("/audit/"))
    assert page.count(SECRET) == len(sandbox.calls) == 10
    assert page.count("(path not checked)") == 2
