import html
import re

import pytest

from console.mirror import sync
from console.sandbox import Fault
from tests.support import synced, text_of

HTMX = {"HX-Request": "true"}


def links(page):
    return [html.unescape(url) for url in re.findall(r'hx-get="([^"]+)"', page.content.decode())]


def test_a_folder_stays_itself_when_any_of_its_memories_moves(viewer, editor, store, agent):
    for name in "abc":
        agent.put(f"/notes/{name}.md", "")
    synced()
    [notes] = links(viewer.get(f"/stores/{store}/tree/"))
    for name in "abc":
        agent.rename(f"/notes/{name}.md", f"/other/{name}.md")
    agent.put("/notes/new.md", "")
    synced()
    assert text_of(viewer.get(notes)) == "new.md"
    agent.delete("/notes/new.md")
    synced()
    assert "This folder is gone" in text_of(viewer.get(notes))


def test_a_link_that_names_a_folder_by_a_memory_still_works(viewer, store, agent):
    agent.put("/notes/a.md", "")
    synced()
    assert text_of(viewer.get(f"/stores/{store}/tree/?folder={agent.id_at('/notes/a.md')}.1")) == "a.md"


def test_the_open_memory_shows_once_wherever_it_sorts(viewer, workspace, store):
    files = [workspace.create_memory(store, f"/{n:03}.md", "") for n in range(103)]
    synced()
    first = viewer.get(f"/stores/{store}/tree/?selected={files[101]['id']}")
    assert text_of(first).endswith("099.md 101.md Show more")
    assert text_of(viewer.get(links(first)[-1])) == "100.md 102.md"


def test_the_open_memorys_folder_shows_wherever_it_sorts(viewer, workspace, store):
    files = [workspace.create_memory(store, f"/{n:03}/in-{n}.md", "") for n in range(103)]
    synced()
    first = viewer.get(f"/stores/{store}/tree/?selected={files[102]['id']}")
    assert text_of(viewer.get(links(first)[-2])) == "in-102.md"


def test_the_tree_sorts_without_regard_to_case(viewer, store, agent):
    for path in ("/Zebra.md", "/apple.md", "/Mango.md"):
        agent.put(path, "")
    synced()
    assert text_of(viewer.get(f"/stores/{store}/tree/")) == "apple.md Mango.md Zebra.md"
    assert text_of(viewer.post(f"/stores/{store}/tree/", {"q": "md"})) == "/apple.md /Mango.md /Zebra.md"


def test_a_filter_comes_back_from_a_url_that_holds_no_text(viewer, editor, workspace):
    for name in ("Ida Lund", "Other"):
        workspace.create_store(name)
    synced()
    url = viewer.post("/stores/", {"q": "lund", "sort": "name"}, headers=HTMX)["HX-Replace-Url"]
    assert "lund" not in url
    again = viewer.get(url)
    assert b'value="lund"' in again.content
    assert "Other" not in text_of(again)
    assert b"lund" not in editor.get(url).content


def test_stores_with_like_names_are_told_apart_by_metadata(viewer, workspace, store):
    workspace.create_store("user_90eb", metadata={"customer": "Acme"})
    synced()
    assert "customer: Acme" in text_of(viewer.get("/stores/"))
    assert "user_90eb · Acme" in text_of(viewer.get(f"/stores/{store}/compare/"))


def test_only_a_store_that_is_filling_up_has_a_capacity_bar(viewer, settings, store, agent):
    agent.put("/a.md", "")
    synced()
    for capacity, bars in ((100, 0), (2, 1)):
        settings.CONSOLE_STORE_CAPACITY = capacity
        for url in ("/stores/", f"/stores/{store}/"):
            assert viewer.get(url).content.count(b"<progress") == bars


def test_the_agent_filter_says_when_names_are_still_loading(viewer, workspace, store, session, agent):
    agent.put("/a.md", "")
    synced()
    viewer.get(f"/sessions/{session}/")
    later = workspace.create_session("Ticket 2", [store], "Support agent")
    workspace.create_memory(store, "/b.md", "", later["id"])
    synced()
    url = f"/stores/{store}/?author=agent:{later['agent']['id']}"
    assert "Incomplete" in text_of(viewer.get(url))
    viewer.get("/sessions/")
    shown = text_of(viewer.get(url))
    assert "Incomplete" not in shown
    assert "/b.md" in shown


@pytest.mark.parametrize("tab", ["", "deleted/", "health/"])
def test_a_stores_tabs_say_that_the_api_is_down(viewer, sandbox, store, settings, tab):
    synced()
    assert "Incomplete" not in text_of(viewer.get(f"/stores/{store}/{tab}"))
    settings.OUTAGE_AFTER_SECONDS = 0
    sandbox.faults.append(Fault(status=529, times=None))
    sync.run()
    assert "The API has stopped answering" in text_of(viewer.get(f"/stores/{store}/{tab}"))
