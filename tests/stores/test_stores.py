import re
from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.models import Store, Workspace
from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import submit, synced, text_of


def names(page):
    return re.findall(r'<a class="strong"[^>]*><bdi>(.*?)</bdi>', page.content.decode())


def test_stores_can_be_filtered_and_sorted(viewer, workspace):
    for name, size in (("beta", 2), ("Älpha", 1), ("Gamma", 0)):
        store = workspace.create_store(name)["id"]
        for number in range(size):
            workspace.create_memory(store, f"/{number}", "")
    workspace.archive_store(store)
    synced()
    assert names(viewer.get("/stores/")) == ["Älpha", "beta", "Gamma"]
    assert names(viewer.get("/stores/?sort=memories&show=active")) == ["beta", "Älpha"]
    assert names(viewer.post("/stores/", {"q": "ALPH"})) == ["Älpha"]
    assert names(viewer.post("/stores/", {"q": "%"})) == []


def test_a_store_is_created_edited_archived_and_deleted(admin, workspace):
    page = submit(admin, admin.get("/stores/new/"), name=" Notes ", key=["team", ""], value=["red", ""])
    (store,) = workspace.stores()
    assert (store["name"], store["metadata"]) == ("Notes", {"team": "red"})
    assert "Incomplete" not in text_of(page)
    url = f"/stores/{store['id']}/"
    form = admin.get(f"{url}edit/")
    assert "mount path" in text_of(form)
    submit(admin, form, name="Notes 2", key=["owner"], value=["me"])
    assert workspace.store(store["id"])["metadata"] == {"owner": "me"}
    assert "Archived" in text_of(admin.post(f"{url}archive/", follow=True))
    assert "not this store's name" in text_of(admin.post(f"{url}delete/", {"name": "Notes"}))
    admin.post(f"{url}delete/", {"name": "Notes 2"})
    assert (workspace.stores(), Store.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": " "}, "Give the store a name"),
        ({"name": "x" * 256}, "256 characters"),
        ({"name": "a\tb"}, "control character"),
        ({"key": ["a", "a"], "value": ["1", "2"]}, "same key"),
        ({"key": [""], "value": ["1"]}, "needs a key"),
    ],
)
def test_bad_details_name_the_cause_and_are_kept(editor, fields, cause):
    page = editor.post("/stores/new/", {"name": "Notes", "description": "typed", **fields})
    assert cause in text_of(page)
    assert fields_of(page)["description"] == ["typed"]


@pytest.mark.parametrize(("drop", "made"), [("after", 1), ("before", 0)])
def test_a_lost_reply_never_makes_two_stores(editor, sandbox, workspace, drop, made):
    sandbox.faults.append(Fault("POST", drop=drop))
    page = editor.post("/stores/new/", {"name": "Notes"}, follow=True)
    assert len(workspace.stores()) == made
    assert ("not known whether" in text_of(page)) != bool(made)


def test_the_tree_loads_a_folder_and_a_page_at_a_time(viewer, workspace, store):
    for path in [
        "/top.md",
        "/Notes/other.md",
        "/notes/deep/x.md",
        *(f"/notes/{n:03}.md" for n in range(120)),
    ]:
        workspace.create_memory(store, path, "")
    synced()
    root = viewer.get(f"/stores/{store}/tree/")
    assert re.fullmatch(
        r"(Notes 1 Loading notes 121|notes 121 Loading Notes 1) Loading top.md", text_of(root)
    )
    folders = [viewer.get(url) for url in re.findall(r'hx-get="([^"]+)"', root.content.decode())]
    first = next(page for page in folders if "deep" in text_of(page))
    assert text_of(first).endswith("098.md Show more")
    rest = viewer.get(re.findall(r'hx-get="([^"]+)"', first.content.decode())[-1].replace("&amp;", "&"))
    assert text_of(rest) == " ".join(f"{n:03}.md" for n in range(99, 120))
    assert text_of(viewer.post(f"/stores/{store}/tree/", {"q": "DEEP x"})) == "/notes/deep/x.md"


def test_activity_is_filtered_by_author_operation_and_date(editor, workspace, store):
    then = timezone.now() - timedelta(days=5)
    session = workspace.create_session(stores=[store])["id"]
    old = workspace.create_memory(store, "/old.md", "", by=session, at=then)
    workspace.update_memory(store, old["id"], content="x")
    editor.post(f"/stores/{store}/memories/new/", {"path": "/mine.md", "content": ""})
    synced()

    def changes(query):
        return re.findall(r"(?:Created|Edited) /\w+", text_of(editor.get(f"/stores/{store}/?{query}")))

    assert changes("") == ["Created /mine", "Edited /old", "Created /old"]
    assert changes("author=console") == ["Created /mine"]
    assert changes("author=session_actor") == changes(f"until={then.date()}") == ["Created /old"]
    assert changes("operation=modified") == ["Edited /old"]
    assert "year-month-day" in text_of(editor.get(f"/stores/{store}/?since=tomorrow"))


def test_nothing_is_copied_until_an_admin_presses_start(admin, viewer, store):
    Workspace.objects.update(started_at=None)
    page = admin.get("/stores/", follow=True)
    assert "127.0.0.1" in text_of(page)
    assert "Stores 1 Copy kept in" in text_of(page)
    assert viewer.post("/start/").status_code == 403
    worker.once()
    assert not Store.objects.exists()
    admin.post("/start/")
    worker.once()
    assert Store.objects.get().synced
