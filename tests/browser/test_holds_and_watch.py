from playwright.sync_api import expect

from console.watch import services as watch
from tests.browser.looks import check_looks
from tests.erasure.people import NAME
from tests.support import contents, synced, url_of
from tests.watch.helpers import erased


def click(page, role, name):
    page.get_by_role(role, name=name).first.click()


def test_place_a_hold_from_a_memory_see_it_and_release_it(workspace, store, page):
    memory = workspace.create_memory(store, "/notes/a.md", "text")
    workspace.create_store("N" * 255)
    synced()
    page.open("/holds/")
    check_looks(page, "holds-empty")
    page.open(url_of(memory))
    page.get_by_text("More", exact=True).click()
    click(page, "link", "Place a legal hold")
    page.get_by_label("Reference").fill("LIT-7")
    page.get_by_role("checkbox", name="NNN").check()
    check_looks(page, "holds-new")
    click(page, "button", "Place the hold")
    expect(page.get_by_text("The whole store")).to_be_visible()
    check_looks(page, "holds-hold")
    click(page, "link", "/notes/a.md")
    expect(page.get_by_text("This memory cannot be deleted")).to_be_visible()
    check_looks(page, "holds-memory")
    click(page, "link", "See the holds")
    check_looks(page, "holds-list")
    click(page, "link", "LIT-7")
    with page.expect_download() as download:
        click(page, "button", "Export every version")
    assert download.value.suggested_filename.startswith("hold-")
    click(page, "link", "Release")
    check_looks(page, "holds-release")
    click(page, "button", "Release the hold")
    expect(page.get_by_text("Released", exact=True)).to_be_visible()


def test_extend_a_watch_be_warned_in_the_editor_and_find_the_follow_up(workspace, store, other, page):
    case = erased(other)
    page.open(case.get_absolute_url())
    check_looks(page, "watch-receipt")
    click(page, "link", "Change the watch")
    page.get_by_label("Days").fill("120")
    check_looks(page, "watch-change")
    click(page, "button", "Save")
    page.open(url_of(workspace.memory_at(store, "/notes.md"), "edit/"))
    page.get_by_label("Text", exact=True).fill(NAME)
    click(page, "button", "Save")
    page.get_by_label("Save it anyway").check()
    check_looks(page, "watch-editor")
    click(page, "button", "Save")
    expect(page.get_by_text("Saved as a new version")).to_be_visible()
    assert contents(workspace, store) == {"/notes.md": NAME}
    watch.check_new()
    page.open(case.get_absolute_url())
    check_looks(page, "watch-reappeared")
    click(page, "link", "follow-up")
    expect(page.get_by_text("/notes.md")).to_be_visible()
