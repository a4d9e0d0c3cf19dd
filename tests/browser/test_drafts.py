"""What a person typed is still there after trouble, and after Back."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.looks import check_looks
from tests.support import contents, synced, url_of


def test_saving_while_the_console_is_unreachable_keeps_the_draft(workspace, store, page):
    memory = workspace.create_memory(store, "/a.md", "one")
    page.open(url_of(memory, "edit/"))
    page.get_by_label("Text", exact=True).fill("my draft")
    page.context.set_offline(True)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The console is not answering")).to_be_visible()
    assert page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])").count("draft") == 0
    page.context.set_offline(False)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved")).to_be_visible()
    assert contents(workspace, store) == {"/a.md": "my draft"}
    page.errors[:] = [error for error in page.errors if "DISCONNECTED" not in error]


def die_after_saving(route):
    route.fetch()
    route.abort()


def fail_at_the_proxy(route):
    route.fulfill(status=502, body="Bad gateway")


@pytest.mark.parametrize("trouble", [die_after_saving, fail_at_the_proxy])
def test_trouble_in_the_middle_of_a_save_keeps_the_draft(workspace, store, page, trouble):
    memory = workspace.create_memory(store, "/a.md", "one\r\n")
    page.open(url_of(memory, "edit/"))
    text = page.get_by_label("Text", exact=True)
    text.fill("my\ndraft\n")
    page.route("**/edit/", trouble, times=1)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("What you typed is still here")).to_be_visible()
    expect(text).to_have_value("my\ndraft\n")
    page.get_by_role("button", name="Save").click()
    expect(page).to_have_url(re.compile(f"{memory['id']}/$"))
    assert contents(workspace, store) == {"/a.md": "my\r\ndraft\r\n"}
    page.errors[:] = [error for error in page.errors if "Failed to load" not in error]


def test_ctrl_s_on_a_conflict_merges_but_never_overwrites(workspace, store, page):
    memory = workspace.create_memory(store, "/a.md", "one\ntwo\nthree\n")
    page.open(url_of(memory, "edit/"))
    workspace.update_memory(store, memory["id"], content="ONE\ntwo\nthree\n", path="/theirs.md")
    text = page.get_by_label("Text", exact=True)
    text.fill("mine\ntwo\nthree\n")
    page.get_by_label("Path", exact=True).fill("/mine.md")
    # The keys work at once on each answer, with no script left to fetch.
    page.route("**/*.js", lambda route: route.abort())
    page.keyboard.press("Control+s")
    expect(page.get_by_text("The changes overlap")).to_be_visible()
    page.keyboard.press("Control+s")
    expect(page.get_by_role("button", name="Replace the current")).to_be_focused()
    expect(page.locator("#bytes")).to_have_text("15 of 102,400 bytes")
    check_looks(page, "conflict")
    text.fill("one\ntwo\nmine\n")
    text.press("Shift+Tab")
    page.get_by_label("Keep theirs").check()
    page.get_by_label("Path", exact=True).press("Enter")
    page.get_by_text("They do not overlap").wait_for()
    page.unroute("**/*.js")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved")).to_be_visible()
    assert contents(workspace, store) == {"/theirs.md": "ONE\ntwo\nmine\n"}


def test_back_keeps_the_store_and_path_filters(workspace, store, agent, page):
    agent.put("/calls.md", "")
    agent.put("/other.md", "")
    workspace.create_store("Unrelated")
    synced()
    page.open("/stores/")
    page.get_by_label("Filter").fill("desk")
    expect(page.get_by_text("Unrelated")).to_be_hidden()
    page.get_by_role("link", name="Support desk").click()
    page.get_by_label("Filter paths").fill("calls")
    page.locator("#tree").get_by_role("link", name="/calls.md").click()
    expect(page).to_have_url(re.compile("/memories/"))
    page.go_back()
    expect(page.get_by_label("Filter paths")).to_have_value("calls")
    expect(page.locator("#tree")).to_have_text("/calls.md")
    assert "calls" not in page.url
    page.go_back()
    expect(page.get_by_label("Filter")).to_have_value("desk")
    expect(page.get_by_text("Unrelated")).to_be_hidden()


def test_back_after_attaching_sends_nothing_again(workspace, store, session, page):
    synced()
    page.open("/sessions/new/")
    page.get_by_role("combobox", name="Store").select_option(index=1)
    page.get_by_role("button", name="Add store").click()
    expect(page.get_by_role("button", name="Remove")).to_be_visible()
    page.get_by_role("button", name="Start session").click()
    expect(page.get_by_text("Mount path", exact=True)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Attach stores")).to_be_visible()
    assert len(workspace.sessions()) == 2


def test_a_memory_fifteen_levels_down_can_be_read_in_the_tree(workspace, store, page):
    memory = workspace.create_memory(store, "/folder" * 15 + "/meeting-notes.md", "text")
    synced()
    page.open(url_of(memory))
    current = page.locator("#tree [aria-current]")
    assert current.bounding_box()["width"] > 150
    check_looks(page, "tree-deep")


def test_a_long_list_of_stores_is_narrowed_in_one_control(workspace, store, page):
    for number in range(101):
        workspace.create_store(f"user_{number:04x}", metadata={"customer": f"Client {number}"})
    synced()
    page.open(f"/stores/{store}/compare/")
    page.get_by_label("Narrow the list").fill("client 100")
    options = page.get_by_role("combobox", name="Store").get_by_role("option")
    expect(options).to_have_text(["Choose a store", "user_0064 · Client 100"])
    check_looks(page, "picker")
    page.get_by_label("Narrow the list").fill("quince")
    expect(options).to_have_text(["Choose a store", "No store matches"])
    page.open("/stores/")
    page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile(r"\?page=2$"))
    check_looks(page, "stores-many")


def test_a_store_conflict_and_a_store_in_use_read_well(workspace, store, page):
    workspace.create_deployment("Nightly triage", [store])
    page.open(f"/stores/{store}/edit/")
    workspace.update_store(store, name="Their desk", description="Theirs", metadata={"team": "blue"})
    page.get_by_label("Name").fill("My desk")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("You changed this too")).to_be_visible()
    check_looks(page, "store-conflict")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="My desk")).to_be_visible()
    assert workspace.store(store)["description"] == "Theirs"
    page.open(f"/stores/{store}/archive/")
    check_looks(page, "store-in-use")
