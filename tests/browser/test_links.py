from playwright.sync_api import expect

from console.findings import scanning
from console.links import index
from tests.browser.looks import check_looks
from tests.links.helpers import NOTES, write
from tests.support import contents, synced, url_of
from tests.writers import ago

FRONT_MATTER = "---\nname: tone\ndescription: How we write to customers\ntags: [style, support]\n---\n"


def test_follow_a_link_rename_with_mending_and_preview_a_prune(page, workspace, store):
    tone = FRONT_MATTER + NOTES["/notes/tone.md"]
    made = write(workspace, store, NOTES | {"/notes/tone.md": tone, "/lost.md": "See [[nowhere]]."})
    page.open(url_of(made["/MEMORY.md"]))
    page.get_by_role("link", name="Tone (notes/tone.md)").click()
    expect(page.get_by_role("rowheader", name="description")).to_be_visible()
    expect(page.get_by_role("heading", name="Linked from")).to_be_visible()
    check_looks(page, "note")

    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("Path", exact=True).fill("/style/tone.md")
    page.get_by_label("Text", exact=True).fill(tone.replace("support]", "support"))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This breaks 2 links in 2 memories")).to_be_visible()
    expect(page.get_by_text("front matter is not valid")).to_be_visible()
    check_looks(page, "cautions")
    page.get_by_label("Text", exact=True).fill(tone)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert "(style/tone.md)" in contents(workspace, store)["/MEMORY.md"]

    page.open(f"/stores/{store}/health/")
    expect(page.get_by_text("[[nowhere]]")).to_be_visible()
    check_looks(page, "health-links")
    page.open(f"/stores/{store}/prune/")
    page.get_by_label("In the folder").fill("/notes")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("This breaks 2 links")).to_be_visible()
    check_looks(page, "prune-links")
    page.get_by_role("button", name="Mend these links too").click()
    expect(page.get_by_role("button", name="Delete 1 memory and mend links")).to_be_visible()


def test_link_cards_fill_in_while_a_large_store_is_read(page, workspace, store, monkeypatch):
    monkeypatch.setattr(index, "READ_FOR_A_PAGE", 1)
    write(workspace, store, {f"/{number}.md": f"See [[lost-{number}]]." for number in range(8)})
    page.open(f"/stores/{store}/health/")
    expect(page.get_by_text("[[lost-")).to_have_count(8)
    expect(page.get_by_text("This store has no index file")).to_be_visible()
    expect(page.get_by_text("Reading the links")).to_have_count(0)
    expect(page.get_by_role("heading", name="Broken links")).to_have_count(1)


def test_what_we_hold_fills_in_and_leads_to_a_prune(page, workspace, store):
    for days in range(1, 40, 3):
        workspace.create_memory(store, f"/{days}.md", f"Mail ann.lee{days}@fastmail.com", at=ago(days=days))
    called = workspace.create_memory(store, "/call.md", "Phone +44 20 7183 8750", at=ago(days=20))
    workspace.update_memory(store, called["id"], content="Called", at=ago(days=4))
    synced(full=True)
    scanning.finish()
    page.open("/stores/")
    page.get_by_role("link", name="What we hold").click()
    expect(page.get_by_text("13 values")).to_be_visible()
    check_looks(page, "inventory")
    page.get_by_role("row", name="E-mail").get_by_role("link", name="Prune by age").click()
    page.get_by_label("Unchanged for more than").fill("30")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Delete 3 memories")).to_be_visible()
