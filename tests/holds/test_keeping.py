"""What a hold keeps, and what it cannot."""

import io
import json
import zipfile

import pytest

from console import worker
from console.mirror import scrub
from console.models import Alert, AuditEvent, Version
from console.sandbox import Fault
from tests.holds.helpers import hold, release
from tests.support import command, files_holding, synced, text_of, url_of, write_versions


@pytest.fixture
def memory(workspace, store):
    made, ids = write_versions(workspace, store, "/a.md", "pin swordfish", "clean")
    write_versions(workspace, store, "/b.md", "old marlin", "unrelated")
    synced()
    return made | {"first": ids[0]}


def expire_old_versions(workspace, store):
    heads = {memory["memory_version_id"] for memory in workspace.memories(store)}
    workspace.expire({version["id"] for version in workspace.versions(store)} - heads)
    synced(full=True)
    worker.once(worker.Phase.TIDY)
    assert scrub.run()


def texts_in(archive, name="versions.jsonl"):
    return [json.loads(line)["content"] for line in archive.read(name).splitlines()]


def test_a_held_version_outlives_its_expiry_until_the_release(compliance, workspace, store, memory):
    held = hold(store, memory["id"])
    expire_old_versions(workspace, store)
    assert "pin swordfish" in text_of(
        compliance.get(Version.objects.get(id=memory["first"]).get_absolute_url())
    )
    assert files_holding("marlin") == []
    assert "cannot be undone for 1 version" in text_of(compliance.get(f"{held.get_absolute_url()}release/"))
    release(held)
    worker.once(worker.Phase.TIDY)
    assert scrub.run()
    assert files_holding("swordfish") == []


def test_another_hold_keeps_the_version_after_the_release(workspace, store, memory):
    first = hold(store)
    second = hold(store, memory["id"], reference="LIT-8")
    expire_old_versions(workspace, store)
    release(first)
    worker.once(worker.Phase.TIDY)
    assert [version.content for version in Version.objects.filter(expired=True)] == ["pin swordfish"]
    release(second)
    worker.once(worker.Phase.TIDY)
    assert not Version.objects.filter(expired=True).exists()


def test_a_held_memory_that_an_agent_deletes_is_kept(viewer, workspace, store, other, memory):
    hold(store, memory["id"])
    other.delete("/a.md")
    synced()
    expire_old_versions(workspace, store)
    kept = Version.objects.filter(memory_id=memory["id"]).order_by("created_at")
    assert [version.content for version in kept] == ["pin swordfish", "clean", None]
    assert "a.md" in text_of(viewer.get(url_of(memory)))


def test_the_holds_export_has_every_held_version_and_no_other(compliance, workspace, store, memory):
    whole = workspace.create_store("Sales")["id"]
    write_versions(workspace, whole, "/c.md", "one", "two")
    hold(whole)
    held = hold(store, memory["id"])
    expire_old_versions(workspace, store)
    response = compliance.post(f"{held.get_absolute_url()}export/")
    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    assert texts_in(archive, f"{store}/versions.jsonl") == ["pin swordfish", "clean"]
    assert texts_in(archive, f"{whole}/versions.jsonl") == ["one", "two"]
    assert f"{store}/memories/b.md" not in archive.namelist()
    assert json.loads(archive.read("hold.json"))["reference"] == "LIT-7"
    assert AuditEvent.objects.filter(action="export_hold", outcome="done", reference="LIT-7").count() == 1


def test_a_stores_export_has_the_versions_that_a_hold_kept(workspace, store, memory, tmp_path):
    hold(store)
    expire_old_versions(workspace, store)
    assert command("export_store", store, tmp_path / "out.zip", "--history").code == 0
    assert "pin swordfish" in texts_in(zipfile.ZipFile(tmp_path / "out.zip"))


def test_a_store_that_cannot_be_read_gives_no_export(compliance, sandbox, store, memory):
    held = hold(store)
    sandbox.faults.append(Fault("GET", "memory_versions", status=500, times=None))
    assert "Nothing was exported" in text_of(compliance.post(f"{held.get_absolute_url()}export/"))


def test_a_redaction_made_outside_purges_here_and_alerts_once(compliance, workspace, store, memory):
    held = hold(store)
    workspace.redact(store, memory["first"])
    for _ in range(2):
        synced(full=True)
    assert scrub.run()
    assert files_holding("swordfish") == []
    alert = Alert.objects.get(kind="hold_breached")
    assert (alert.count, alert.link) == (1, held.get_absolute_url())
    assert "1 version redacted outside the console" in text_of(compliance.get(alert.link))


def test_a_store_deleted_outside_is_purged_here_and_alerts(compliance, workspace, store, memory):
    workspace.create_store("Sales")
    synced()
    held = hold(store, memory["id"])
    workspace.delete_store(store)
    synced()
    assert scrub.run()
    assert files_holding("swordfish") == []
    assert Alert.objects.get(kind="hold_breached").link == held.get_absolute_url()
    assert "Store deleted outside the console" in text_of(compliance.get(held.get_absolute_url()))
    assert "removed outside the console" in text_of(compliance.get("/holds/"))


def test_a_redaction_before_the_hold_or_beside_it_is_no_alarm(workspace, store, other, memory):
    workspace.redact(store, memory["first"])
    hold(store, memory["id"])
    workspace.redact(store, workspace.versions(store, other.id_at("/b.md"))[-1]["id"])
    synced(full=True)
    assert not Alert.objects.filter(kind="hold_breached").exists()
