import re

from console import worker
from console.links import index
from console.models import Link, Note
from tests.links.helpers import NOTES, card, write
from tests.support import files_holding, synced, url_of


def links_on(page):
    preview = page.content.decode().partition('class="markdown"')[2].partition("</div>")[0]
    return re.findall(r'href="([^"]*)"', preview)


def test_links_lead_by_id_and_only_within_the_store(viewer, workspace, store):
    elsewhere = workspace.create_store("Other")["id"]
    workspace.create_memory(elsewhere, "/notes/price.md", "x")
    more = {"/notes/a.md": "[[price]] [[house-style]] [t](tone.md)", "/b.md": "---\nname: house-style\n---\n"}
    made = write(workspace, store, NOTES | more)
    page = viewer.get(url_of(made["/notes/a.md"]))
    assert links_on(page) == [url_of(made["/b.md"]), url_of(made["/notes/tone.md"])]


def test_what_links_here_follows_edits_and_deletions(viewer, workspace, store):
    made = write(workspace, store, NOTES | {"/other/a.md": "[r](refunds.md)", "/a.json": '["[[refunds]]"]'})
    url = url_of(made["/notes/refunds.md"], "links/")
    assert card(viewer, url) == "Linked from /MEMORY.md /notes/tone.md"
    workspace.update_memory(store, made["/notes/tone.md"]["id"], content="Nothing")
    workspace.update_memory(store, made["/other/a.md"]["id"], path="/notes/a.md")
    workspace.delete_memory(store, made["/MEMORY.md"]["id"])
    synced()
    assert card(viewer, url) == "Linked from /notes/a.md"


def test_health_lists_broken_links_and_what_the_index_misses(viewer, workspace, store):
    more = {
        "/MEMORY.md": NOTES["/MEMORY.md"] + "- `data/prices.json`\n- [Old](old.md)\n",
        "/data/prices.json": "{}",
        "/lost.md": "[[nowhere]] [code](src/app.py) [[x/tone]] [ok](notes/tone)",
    }
    write(workspace, store, NOTES | more)
    assert card(viewer, f"/stores/{store}/health/links/").endswith(
        "store. /MEMORY.md links to old.md /lost.md links to [[nowhere]] /lost.md links to [[x/tone]]"
    )
    assert card(viewer, f"/stores/{store}/health/unlisted/").endswith("never find these. /lost.md")


def test_a_store_without_an_index_file_misses_nothing(viewer, workspace, store):
    write(workspace, store, {"/a.md": "a"})
    assert "has no index file" in card(viewer, f"/stores/{store}/health/unlisted/")


def test_links_go_with_their_text_and_their_path(workspace, store):
    made = write(workspace, store, {"/a.md": "[[Quillon Vantreese]]", "/ottoline-brask/b.md": "[c](c.md)"})
    index.refresh(store)
    assert Link.objects.count() == 2
    workspace.update_memory(store, made["/a.md"]["id"], content="clean")
    workspace.update_memory(store, made["/ottoline-brask/b.md"]["id"], path="/b.md")
    for memory in made.values():
        workspace.redact(store, memory["memory_version_id"])
    synced(full=True)
    assert not Link.objects.exists() and not Note.objects.exists()
    worker.once(worker.Phase.SCRUB)
    assert files_holding("Quillon Vantreese") == files_holding("ottoline-brask") == []


def test_a_card_reads_a_part_of_a_large_store_at_a_time(viewer, workspace, store, monkeypatch):
    monkeypatch.setattr(index, "READ_FOR_A_PAGE", 2)
    write(workspace, store)
    url = f"/stores/{store}/health/links/"
    assert "Reading the links in 1 more memory" in card(viewer, url)
    assert "None." in card(viewer, url)
