from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.db import files
from console.mirror import scrub
from console.models import Workspace
from tests.support import command, files_holding, synced, write_versions


@pytest.fixture
def rewrites(monkeypatch):
    made = []
    rewrite = files.rewrite

    def counted():
        made.append(True)
        return rewrite()

    monkeypatch.setattr(files, "rewrite", counted)
    return made


def test_expiry_and_edited_descriptions_share_one_rewrite_a_day(workspace, store, rewrites):
    _, ids = write_versions(workspace, store, "/a.md", "old walrus", "older walrus", "new")
    synced()
    for version_id in ids[:2]:
        workspace.expire([version_id])
        workspace.update_store(store, description=f"After {version_id}")
        assert command("sync", "--full").code == 0
        worker.once()
    assert rewrites == []
    assert Workspace.get().scrub_due_at < timezone.now() + timedelta(days=1)

    Workspace.objects.update(scrub_due_at=timezone.now())
    worker.once()
    worker.once()
    assert len(rewrites) == 1
    assert files_holding("walrus") == []


def test_a_redaction_is_scrubbed_at_once(workspace, store, rewrites):
    _, ids = write_versions(workspace, store, "/a.md", "old walrus", "new")
    synced()
    workspace.redact(store, ids[0])
    command("sync", "--full")
    assert len(rewrites) == 1
    assert files_holding("walrus") == []


def test_a_receipt_waits_for_text_that_had_only_expired(workspace, store, rewrites):
    _, ids = write_versions(workspace, store, "/a.md", "Ann Walrus", "new")
    synced()
    workspace.expire(ids[:1])
    synced(full=True)
    assert command("erase", "--reference", "R-1", "--apply", stdin="Ann Walrus").code == 0
    assert rewrites
    assert files_holding("Walrus") == []
    assert not scrub.owed()
