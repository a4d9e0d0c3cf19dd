"""A path that was redacted outside the console is on no page of findings."""

import pytest

from console import worker
from console.models import FoundValue
from tests.support import synced, text_of


@pytest.mark.parametrize("page", ["list", "value"])
def test_a_deleted_memorys_redacted_path_is_not_shown(compliance, workspace, store, page):
    secret = workspace.create_memory(store, "/ida-lund-hiv.md", "Write to ida@fjordmail.no")
    workspace.delete_memory(store, secret["id"])
    if page == "value":
        workspace.create_memory(store, "/contacts.md", "ida@fjordmail.no")
    synced()
    worker.once(worker.Phase.ANALYSE)
    url = {"list": "/findings/", "value": FoundValue.objects.get().get_absolute_url()}[page]
    for version in workspace.versions(store, secret["id"]):
        workspace.redact(store, version["id"])
    shown = text_of(compliance.get(url))
    assert "Support desk" in shown
    assert "ida-lund" not in shown
