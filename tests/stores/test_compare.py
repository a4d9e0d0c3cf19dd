import pytest

from console.mirror import sync
from console.models import AuditEvent
from tests.support import submit, synced, text_of
from tests.transfer.archives import fill


@pytest.fixture
def other(workspace):
    return workspace.create_store("Staging")["id"]


def test_any_two_stores_are_compared_file_by_file(viewer, workspace, store, other):
    old, *_ = fill(workspace, store, {"/edited.md": "30 days\n", "/same.md": "s", "/left.md": "l"})
    new, *_ = fill(workspace, other, {"/edited.md": "<b>365</b> days\n", "/same.md": "s", "/Left.md": "r"})
    synced()

    page = submit(viewer, viewer.get(f"/stores/{store}/compare/"), store=other, store_name="Stag")

    assert page.redirect_chain == [(f"/stores/{store}/compare/?with={other}", 302)]
    listed = sorted((pair.path, pair.kind) for pair in page.context["pairs"])
    assert listed == [("/Left.md", "added"), ("/edited.md", "changed"), ("/left.md", "removed")]
    assert page.context["counts"] == {"changed": 1, "removed": 1, "added": 1, "same": 1}
    assert "/same.md" in text_of(viewer.get(f"/stores/{store}/compare/?with={other}&show=same"))
    diff = viewer.get(f"/stores/{store}/compare/file/?first={old['id']}&second={new['id']}")
    assert "30 days" in text_of(diff) and "<b>365</b> days" in text_of(diff)
    assert AuditEvent.objects.filter(action="view", store_id=other, memory_id=new["id"]).exists()


def test_an_unread_store_is_never_called_the_same(viewer, store, other):
    url = f"/stores/{store}/compare/?with={other}"
    sync.run([store])
    assert "Incomplete" in text_of(viewer.get(url)) and "same paths" not in text_of(viewer.get(url))
    synced()
    assert "same paths and the same text" in text_of(viewer.get(url))


def test_a_memory_deleted_since_the_comparison_shows_no_text(viewer, workspace, store):
    [memory] = fill(workspace, store, {"/a.md": "hunter2"})
    synced()
    workspace.delete_memory(store, memory["id"])
    synced()
    page = text_of(viewer.get(f"/stores/{store}/compare/file/?first={memory['id']}"))
    assert "has been deleted" in page and "hunter2" not in page
