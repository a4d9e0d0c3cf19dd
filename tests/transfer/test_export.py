import hashlib
import json
import re
import stat
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from console.mirror import live
from console.models import AuditEvent, Store, Version
from console.sandbox import Fault
from console.transfer import export
from tests import processes
from tests.support import command, synced, text_of, url_of, write_versions
from tests.transfer.archives import fill, history_in, unzipped


def outcomes(store):
    events = AuditEvent.objects.filter(action="export", store_id=store).order_by("id")
    return list(events.values_list("outcome", flat=True))


def download(client, store, **fields):
    return unzipped(client.post(f"/stores/{store}/export/", fields).getvalue())


@pytest.fixture
def target(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "store.zip"


def test_the_zip_holds_current_files_a_manifest_and_every_version(workspace, store, target):
    session = workspace.create_session(stores=[store], agent_name="Helpdesk agent")["id"]
    memory, ids = write_versions(workspace, store, "/notes/a.md", "one", "two\u2028\r\n", by=session)
    workspace.delete_memory(store, workspace.create_memory(store, "/gone.md", "bye")["id"])
    command("sync")

    assert command("export_store", store, target, "--history").code == 0

    files = unzipped(target.read_bytes())
    assert list(files) == ["memories/notes/a.md", "versions.jsonl", "manifest.json"]
    assert files["memories/notes/a.md"] == "two\u2028\r\n".encode()
    manifest = json.loads(files["manifest.json"])
    assert (manifest["format"], manifest["store"]["name"]) == (1, "Support desk")
    assert manifest["coverage"].items() >= {"complete": True, "memories": 1, "versions": 4}.items()
    [listed] = manifest["memories"]
    assert (listed["path"], listed["memory_id"], listed["version_id"]) == (
        "/notes/a.md",
        memory["id"],
        ids[1],
    )
    assert listed["content_sha256"] == hashlib.sha256(files[listed["file"]]).hexdigest()
    assert listed["author"] == {"type": "session_actor", "id": session, "name": "Helpdesk agent"}
    assert [(v["operation"], v["content"]) for v in history_in(files)] == [
        ("created", "one"),
        ("modified", "two\u2028\r\n"),
        ("created", "bye"),
        ("deleted", None),
    ]
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    assert outcomes(store) == ["started", "done"]


def test_the_download_is_streamed_named_by_id_and_has_history_only_when_asked(compliance, workspace, store):
    write_versions(workspace, store, "/a.md", "old", "new")
    response = compliance.post(f"/stores/{store}/export/")
    assert re.fullmatch(rf'attachment; filename="{store}-[\d-]+\.zip"', response["Content-Disposition"])
    assert response.streaming and response["Cache-Control"] == "no-store"
    assert list(unzipped(response.getvalue())) == ["memories/a.md", "manifest.json"]


def test_a_redaction_made_elsewhere_does_not_leave(compliance, workspace, store):
    _, ids = write_versions(workspace, store, "/a.md", "hunter2", "clean")
    synced()
    workspace.redact(store, ids[0])
    files = download(compliance, store, history="on")
    assert b"hunter2" not in b"".join(files.values())
    first = history_in(files)[0]
    assert (first["version_id"], first["path"], first["content_sha256"]) == (ids[0], None, None)
    assert first["redacted_at"]


def test_a_version_redacted_before_its_turn_in_the_stream_is_written_as_redacted(
    compliance, workspace, store
):
    _, ids = write_versions(workspace, store, "/a.md", "hunter2", "clean")
    chunks = iter(compliance.post(f"/stores/{store}/export/", {"history": "on"}))
    first = next(chunks)
    workspace.redact(store, ids[0])
    live.checked(Version.objects.filter(id=ids[0]))
    assert [v["content"] for v in history_in(unzipped(first + b"".join(chunks)))] == [None, "clean"]


@pytest.mark.parametrize("fields", [{}, {"history": "on"}])
def test_a_version_redacted_after_its_turn_keeps_the_file_from_becoming_whole(
    compliance, workspace, store, fields
):
    memory, ids = write_versions(workspace, store, "/a.md", "hunter2")
    chunks = iter(compliance.post(f"/stores/{store}/export/", fields))
    sent = [next(chunks)]
    workspace.update_memory(store, memory["id"], content="clean")
    workspace.redact(store, ids[0])
    live.checked(Version.objects.filter(id=ids[0]))
    with pytest.raises(export.Failed, match="redacted"):
        sent.extend(chunks)
    with pytest.raises(zipfile.BadZipFile):
        unzipped(b"".join(sent))
    assert outcomes(store) == ["started", "failed"]


def test_what_only_the_trash_holds_is_left_out(compliance, workspace, store):
    memory = workspace.create_memory(store, "/old.md", "ancient", at=datetime.now(UTC) - timedelta(days=40))
    synced()
    compliance.post(url_of(memory, "delete/"), {"seen_head": memory["memory_version_id"]})
    files = download(compliance, store, history="on")
    assert Version.objects.get(id=memory["memory_version_id"]).content == "ancient"
    assert [v["operation"] for v in history_in(files)] == ["deleted"]


def test_a_failed_read_fails_the_export_and_keeps_the_last_good_file(sandbox, compliance, store, target):
    synced()
    target.write_bytes(b"last week")
    sandbox.faults.append(Fault(path="memory_versions", status=500, times=None))

    ran = command("export_store", store, target)

    assert ran.code == 1 and "nothing was exported" in ran.err
    assert {file.name: file.read_bytes() for file in target.parent.iterdir()} == {"store.zip": b"last week"}
    assert "Nothing was exported" in text_of(compliance.post(f"/stores/{store}/export/"))
    assert outcomes(store) == ["started", "failed"] * 2
    assert Store.objects.get().exported_at is None


def test_a_download_that_is_abandoned_is_audited_as_failed(compliance, workspace, store):
    fill(workspace, store, {"/a.md": "a", "/b.md": "b"})
    response = compliance.post(f"/stores/{store}/export/")
    response.close()
    assert outcomes(store) == ["started", "failed"]


def test_a_stopped_command_leaves_no_partial_file(sandbox, store, target, tmp_path):
    sandbox.faults.append(Fault(path="memory_versions", hook=lambda: process.terminate()))
    process = processes.start(tmp_path, "export_store", store, target, settings=processes.connected(sandbox))
    assert process.wait() == 1
    assert list(target.parent.iterdir()) == []


def test_an_unknown_store_or_an_unusable_target_writes_nothing(store, target):
    assert command("export_store", "memstore_nope", target).code == 1
    assert command("export_store", store, target.parent).code == 2
    assert command("export_store", store, target / "deeper.zip").code == 2
    assert list(target.parent.iterdir()) == []


def test_only_compliance_exports(editor, store):
    assert editor.post(f"/stores/{store}/export/").status_code == 403
    assert outcomes(store) == []


def test_the_stores_page_says_when_it_was_exported_and_what_may_expire(viewer, compliance, workspace, store):
    def ago(days):
        return datetime.now(UTC) - timedelta(days=days)

    memory = workspace.create_memory(store, "/a.md", "1", at=ago(28))
    for days in (24, 22, 1):
        workspace.update_memory(store, memory["id"], content=str(days) * 2, at=ago(days))
    workspace.create_memory(store, "/old-but-current.md", "x", at=ago(29))
    synced()
    url = f"/stores/{store}/retention/"
    assert text_of(viewer.get(url)) == "Never exported. 2 earlier versions may expire this week."
    download(compliance, store)
    assert re.fullmatch(r"Last exported .* this week\. Export…", text_of(compliance.get(url)))
