import random

import pytest

from console import budget, worker
from console.api.client import items
from console.mirror import ingest
from console.models import Version
from console.sandbox import Fault
from tests.redacting import opened, redacted
from tests.support import files_holding, submit, synced, text_of, url_of, write_versions, writes

SECRET = "Zanzibar Quince-7741"


def holders(tmp_path):
    worker.once(worker.Phase.SCRUB)
    return files_holding(SECRET) + files_holding(SECRET, tmp_path)


def test_redacted_text_and_paths_leave_every_file(compliance, workspace, store, tmp_path):
    memory, _ = write_versions(workspace, store, f"/{SECRET}/a.md", f"x {SECRET}", f"y {SECRET}\n" * 900)
    synced()
    submit(compliance, compliance.get(url_of(memory, "edit/")), content=f"typed here: {SECRET}")
    compliance.post("/search/", {"q": SECRET})
    assert len(holders(tmp_path)) >= 2
    redacted(compliance, workspace.memory(store, memory["id"]), content="typed here:", path="/clean/a.md")
    assert holders(tmp_path) == []


def test_text_stays_while_an_unredacted_version_holds_it(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", SECRET, "clean")
    other = workspace.create_memory(store, "/b.md", SECRET)
    synced()
    submit(compliance, opened(compliance, memory, ids[0]), do="redact")
    assert Version.objects.get(id=ids[0]).redacted_at
    assert SECRET in text_of(compliance.get(url_of(other)))


def test_a_reconcile_purges_what_was_redacted_elsewhere(workspace, store, tmp_path):
    memory, _ = write_versions(workspace, store, f"/{SECRET}.md", SECRET)
    workspace.delete_memory(store, memory["id"])
    synced()
    for version in workspace.versions(store):
        workspace.redact(store, version["id"])
    synced(full=True)
    assert holders(tmp_path) == []


def test_a_deleted_store_leaves_every_file(admin, workspace, tmp_path):
    store = workspace.create_store(SECRET, description=SECRET)["id"]
    workspace.create_store("Other")
    workspace.create_memory(store, f"/{SECRET}", SECRET)
    synced()
    api = budget.get_client()
    stale_store, stale_versions = api.store(store), list(items(api.versions(store, full=True)))
    admin.post(f"/stores/{store}/delete/", {"name": SECRET})
    ingest.stores([stale_store], asked_at=stale_store.created_at)
    ingest.versions(store, stale_versions)
    assert holders(tmp_path) == []


def test_a_page_fetched_before_the_redaction_brings_nothing_back(compliance, workspace, store, tmp_path):
    memory = workspace.create_memory(store, f"/{SECRET}.md", SECRET)
    synced()
    api = budget.get_client()
    versions, heads = list(items(api.versions(store, full=True))), list(items(api.memories(store, full=True)))
    redacted(compliance, memory, content="clean", path="/a.md")
    ingest.versions(store, versions)
    ingest.heads(store, heads)
    assert holders(tmp_path) == []


@pytest.mark.parametrize("page", ["", "?tab=source", "rollback/", "redact/"])
def test_an_old_version_is_checked_before_it_is_shown(compliance, sandbox, workspace, store, page):
    memory, ids = write_versions(workspace, store, "/a.md", SECRET, *map(str, range(110)))
    synced()
    url = url_of(memory, f"versions/{ids[0]}/{page}")
    assert SECRET in text_of(compliance.get(url))
    sandbox.faults.append(down := Fault(status=503, times=None))
    assert SECRET not in text_of(compliance.get(url))
    assert SECRET not in text_of(compliance.get(url_of(memory, f"versions/{ids[1]}/")))
    sandbox.faults.remove(down)
    workspace.redact(store, ids[0])
    assert SECRET not in text_of(compliance.get(url))


def test_a_rollback_previewed_before_the_redaction_writes_nothing(editor, sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", SECRET, "clean")
    synced()
    form = editor.get(url_of(memory, f"versions/{ids[0]}/rollback/"))
    workspace.redact(store, ids[0])
    page = submit(editor, form)
    assert writes(sandbox) == []
    assert "redacted" in text_of(page)
    assert SECRET not in text_of(page)


def test_redaction_reaches_the_trash(compliance, workspace, store, tmp_path):
    memory = workspace.create_memory(store, "/a.md", SECRET)
    synced()
    submit(compliance, compliance.get(url_of(memory, "delete/")))
    workspace.expire([memory["memory_version_id"]])
    synced(full=True)
    assert holders(tmp_path)
    submit(compliance, opened(compliance, memory, memory["memory_version_id"]), do="redact")
    assert holders(tmp_path) == []


def test_copies_that_the_database_left_while_it_grew_are_gone_too(workspace, store, tmp_path):
    """When SQLite moves rows between pages, old copies stay in unused space, which no delete reaches."""
    numbers = random.Random(4).sample(range(10_000), 1500)
    with workspace.bulk():
        for number in numbers:
            name = SECRET if number % 2 else "kept"
            workspace.create_memory(store, f"/{number} {name} {'x' * (number % 200)}.md", "text")
    synced()
    with workspace.bulk():
        for memory in workspace.memories(store):
            if SECRET in memory["path"]:
                workspace.delete_memory(store, memory["id"])
        for version in workspace.versions(store):
            if SECRET in version["path"]:
                workspace.redact(store, version["id"])
    synced(full=True)
    assert holders(tmp_path) == []
