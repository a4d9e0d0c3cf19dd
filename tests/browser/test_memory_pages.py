import re

import pytest
from playwright.sync_api import expect

from console.sandbox import Fault
from tests.browser.looks import check_looks
from tests.support import AWKWARD, contents, history_of, synced, url_of, write_versions

LONG = "Long" * 55


def select(page, words):
    """As if with the mouse."""
    page.locator(".source .line", has_text=words).evaluate(
        """(line, words) => {
            const node = [...line.childNodes].find((child) => child.data?.includes(words));
            const start = node.data.indexOf(words);
            getSelection().setBaseAndExtent(node, start, node, start + words.length);
            line.dispatchEvent(new MouseEvent("mouseup", {bubbles: true}));
        }""",
        words,
    )


@pytest.fixture
def made(workspace, store):
    texts = ("Call Ann Lee.\nWrite soon.\n", "Ann Lee called.\n", "Ann Lee called.\nPIN 884422\n")
    found = write_versions(workspace, store, "/people/calls.txt", *texts)
    synced()
    return found


def test_a_real_text_area_keeps_exact_bytes(workspace, store, page):
    for number, text in enumerate(AWKWARD):
        memory = workspace.create_memory(store, f"/{number}.md", text)
        page.open(url_of(memory, "edit/"))
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Nothing changed")).to_be_visible()
        page.open(url_of(memory, "edit/"))
        expect(page.locator("#bytes")).to_have_text(f"{len(text.encode())} of 102,400 bytes")
        page.get_by_label("Text", exact=True).evaluate(
            "area => area.value = area.value.replace('MIDDLE', 'new')"
        )
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved")).to_be_visible()
        assert history_of(workspace, memory) == [text, text.replace("MIDDLE", "new")]


def test_the_editor_shows_changes_and_warns_on_leaving(made, page):
    page.open(url_of(made[0], "edit/"))
    page.get_by_label("Text", exact=True).press_sequentially("Note: ")
    page.get_by_role("button", name="Show changes").click()
    expect(page.locator("#changes .added")).to_contain_text("Note:")
    check_looks(page, "editor")
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Cancel").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"
    expect(page.get_by_label("Text", exact=True)).to_have_value(re.compile("Note:"))


def test_selecting_text_ticks_versions_and_unticking_a_piece_unticks_them(workspace, made, page):
    memory, ids = made
    page.open(url_of(memory, f"versions/{ids[0]}/redact/"))
    expect(page.get_by_role("button", name="Redact")).to_be_visible()
    select(page, "Ann Lee")
    expect(page.locator("[name=version]:checked")).to_have_count(3)
    check_looks(page, "redact-choose")
    page.get_by_role("button", name="Continue").click()
    check_looks(page, "redact-clean")
    page.get_by_label("Text", exact=True).fill("Someone called.\nPIN\n")
    page.get_by_role("button", name="Continue").click()
    check_looks(page, "redact-preview")
    page.get_by_role("checkbox", name="Ann Lee").uncheck()
    expect(page.locator("[data-ticked]")).to_have_text("2 versions")
    page.get_by_role("button", name="Redact").click()
    expect(page.get_by_text("Redacted 2 versions")).to_be_visible()
    assert history_of(workspace, memory) == [None, "Ann Lee called.\n", None, "Someone called.\nPIN\n"]


def test_selected_text_starts_an_erasure(made, page):
    page.open(url_of(made[0]))
    select(page, "Ann Lee")
    page.get_by_role("button", name="Erase the selected text").click()
    expect(page.get_by_role("textbox", name="Terms")).to_have_value("Ann Lee")


def test_search_answers_as_the_person_types_and_stores_nothing_in_the_browser(made, page):
    page.open("/search/")
    check_looks(page, "search-empty")
    page.get_by_role("searchbox").press_sequentially("884422")
    expect(page.locator("mark")).to_have_text("884422")
    expect(page).to_have_url(re.compile(r"/search/[0-9a-f]{24}/$"))
    assert "884422" not in page.evaluate(
        "JSON.stringify([{...localStorage}, {...sessionStorage}, history.state])"
    )
    page.get_by_role("link", name="/people/calls.txt").click()
    page.go_back()
    expect(page.locator("mark")).to_have_text("884422")


def test_the_lists_filter_as_the_person_types(workspace, store, made, page):
    page.open("/stores/")
    page.get_by_label("Filter").fill("nothing like it")
    expect(page.get_by_text("No store matches")).to_be_visible()
    page.open(f"/stores/{store}/")
    page.get_by_label("Filter paths").fill("calls")
    page.locator("#tree").get_by_role("link", name="/people/calls.txt").click()
    expect(page.locator("#tree [aria-current]")).to_have_text("calls.txt")
    assert list(contents(workspace, store)) == ["/people/calls.txt"]


def test_pages_look_right_when_empty_with_long_names_and_when_failing(sandbox, workspace, page):
    for name, path in (("stores-empty", "/stores/"), ("store-new", "/stores/new/"), ("connect", "/connect/")):
        page.open(path)
        check_looks(page, name)
    store = workspace.create_store(LONG, LONG, {LONG[:64]: LONG})["id"]
    memory, ids = write_versions(
        workspace, store, f"/{LONG}/{LONG}.md", LONG * 9, f"# Title\n\n{LONG}\u202e\n"
    )
    gone = workspace.create_memory(store, f"/{LONG}.txt", "")
    workspace.delete_memory(store, gone["id"])
    synced()
    pages = {
        "stores": "/stores/",
        "store": f"/stores/{store}/",
        "store-deleted": f"/stores/{store}/deleted/",
        "store-edit": f"/stores/{store}/edit/",
        "store-delete": f"/stores/{store}/delete/",
        "memory": url_of(memory),
        "memory-deleted": url_of(gone),
        "version": url_of(memory, f"versions/{ids[1]}/?layout=split"),
        "roll-back": url_of(memory, f"versions/{ids[0]}/rollback/"),
        "sync": "/sync/",
    }
    for name, path in pages.items():
        page.open(path)
        check_looks(page, f"{name}-long")
    sandbox.faults.append(Fault(html=True, times=None))
    page.open(url_of(memory))
    check_looks(page, "memory-failing")
