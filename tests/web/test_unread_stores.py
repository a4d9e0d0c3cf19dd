"""A page does not pass off what the console has not read as nothing."""

import re

import pytest

from console import worker
from console.mirror import sync
from console.models import Store
from console.sandbox import Fault
from tests.cleanup.helpers import plan_of, preview
from tests.links.helpers import offer, write
from tests.support import synced, text_of


@pytest.fixture(params=["waiting", "failing"])
def unread(request, sandbox, store, agent):
    """The store is listed, and its first sync has yet to read it, or cannot."""
    agent.put("/a.md", "text")
    sandbox.faults.append(Fault(path=f"{store}/", status=500, times=None))
    sync.run()
    if request.param == "waiting":
        Store.objects.update(error="")


@pytest.fixture
def outage(sandbox, settings):
    def begin():
        settings.OUTAGE_AFTER_SECONDS = 0
        sandbox.faults.append(Fault(status=529, times=None))
        sync.run()

    return begin


@pytest.mark.usefixtures("unread")
def test_pages_that_count_or_list_say_that_the_store_is_unread(admin, store, session):
    urls = [f"/stores/{store}/{page}/" for page in ("export", "archive", "delete", "restore")]
    urls += ["/sessions/", f"/sessions/{session}/readers/", f"/dreams/new/?store={store}"]
    assert [url for url in urls if "Incomplete:" not in text_of(admin.get(url))] == []


@pytest.mark.usefixtures("unread")
def test_no_page_says_that_an_unread_store_holds_nothing(admin, store, session):
    claims = {
        "/stores/": "never",
        f"/sessions/{session}/readers/": "No other session",
        f"/stores/{store}/": "Nothing has been written",
        f"/stores/{store}/deleted/": "No deleted memory is in",
        f"/stores/{store}/health/": "Not growing",
        f"/stores/{store}/health/large/": "There are none.",
    }
    assert [url for url, claim in claims.items() if claim in text_of(admin.get(url))] == []
    for url in ("/sessions/", f"/stores/{store}/sessions/"):
        assert "No changes so far" in text_of(admin.get(url))
    duplicates = admin.get(f"/stores/{store}/duplicates/", headers={"HX-Request": "true"})
    assert "No duplicates were found so far." in text_of(duplicates)


def test_a_finding_says_that_an_unread_store_may_hold_it_too(admin, workspace, store):
    workspace.create_memory(store, "/a.md", "Mail ann.lee@fastmail.com")
    synced()
    worker.once(worker.Phase.ANALYSE)
    url = re.search(r"/findings/[0-9a-f]{32}/", admin.get("/findings/").content.decode())[0]
    assert "more places" not in text_of(admin.get(url))
    Store.objects.update(history_synced=False)
    assert "it may be in more places" in text_of(admin.get(url))


def test_a_choice_of_stores_says_when_they_are_not_listed_yet(admin, store):
    urls = ["/holds/new/", "/sessions/new/", "/dreams/new/"]
    assert [url for url in urls if "have not been listed yet" not in text_of(admin.get(url))] == []


def test_the_inbox_says_that_its_first_changes_are_still_to_come(viewer, store):
    synced()
    assert "still being picked" in text_of(viewer.get("/review/"))
    worker.once(worker.Phase.ANALYSE)
    assert "still being picked" not in text_of(viewer.get("/review/"))


@pytest.mark.parametrize("whole_api", [True, False])
def test_a_prune_says_when_it_could_not_look_for_new_links(editor, sandbox, store, outage, whole_api):
    write(sandbox.workspace, store, {"/old/a.md": "a"})
    page = preview(editor, store, folder="/old")
    assert offer(editor, page) == ""
    if whole_api:
        outage()
    else:
        sandbox.faults.append(Fault(path=f"{store}/", status=500, times=None))
    assert "may break links that are not listed" in offer(editor, page)
    assert "None." not in text_of(editor.get(f"{plan_of(page).get_absolute_url()}links/"))


def test_in_an_outage_pages_say_what_they_lack_and_what_to_do(editor, store, session, outage):
    synced()
    outage()
    assert "latest links may be missing" in text_of(editor.get(f"/stores/{store}/health/links/"))
    assert "None was found" not in text_of(editor.get(f"/dreams/new/?store={store}"))
    urls = ["/dreams/", "/sessions/new/", f"/dreams/new/?store={store}"]
    assert [url for url in urls if "Reload to try again" not in text_of(editor.get(url))] == []
