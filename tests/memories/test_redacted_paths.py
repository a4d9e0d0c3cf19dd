"""A path that was redacted outside the console is on no page, even before the next full sync."""

import pytest

from console.sandbox import Fault
from tests.support import synced, text_of, url_of, write_versions

SECRET = "/ida-lund/ida-lund-hiv.md"


@pytest.fixture
def deleted(workspace, store, session):
    memory = workspace.create_memory(store, SECRET, "text", session)
    workspace.delete_memory(store, memory["id"], session)
    synced()
    return memory


@pytest.fixture(params=["activity", "deleted", "session", "memory", "undelete"])
def url(request, store, session, deleted):
    return {
        "activity": f"/stores/{store}/",
        "deleted": f"/stores/{store}/deleted/",
        "session": f"/sessions/{session}/",
        "memory": url_of(deleted),
        "undelete": url_of(deleted, f"versions/{deleted['memory_version_id']}/rollback/"),
    }[request.param]


def test_a_deleted_memorys_path_shows_until_it_is_redacted(editor, workspace, store, url):
    assert "ida-lund" in editor.get(url).text
    for version in workspace.versions(store):
        workspace.redact(store, version["id"])
    assert "ida-lund" not in editor.get(url).text


def test_it_is_withheld_while_the_api_cannot_be_asked(editor, sandbox, url):
    sandbox.faults.append(Fault(status=500, times=None))
    page = editor.get(url)
    assert page.status_code == 200
    assert "ida-lund" not in page.text


@pytest.mark.parametrize("rest", ["timeline/?end=5", "versions/{}/"])
def test_a_rename_far_back_in_the_timeline_is_checked(viewer, workspace, store, rest):
    memory, ids = write_versions(workspace, store, SECRET, "first")
    workspace.update_memory(store, memory["id"], path="/clean.md")
    for number in range(110):
        ids.append(workspace.update_memory(store, memory["id"], content=str(number))["memory_version_id"])
    synced()
    url = url_of(memory, rest.format(ids[3]))
    assert f"from {SECRET}" in text_of(viewer.get(url))
    workspace.redact(store, ids[0])
    assert "ida-lund" not in viewer.get(url).text
