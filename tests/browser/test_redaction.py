from playwright.sync_api import expect

from tests.browser.looks import check_looks
from tests.support import history_of, synced, url_of, write_versions


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_screen(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_focused()


def test_the_browsers_back_and_forward_keep_the_choices(workspace, store, page):
    texts = ("Call Ann Lee.", "Unrelated.", "Ann Lee called.\nPIN 884422\n")
    memory, ids = write_versions(workspace, store, "/calls.txt", *texts)
    synced()
    page.open(url_of(memory, f"versions/{ids[0]}/redact/"))
    page.get_by_label("Sensitive text").fill("Ann Lee")
    expect(page.locator("[name=version]:checked")).to_have_count(2)
    page.locator(f"[name=version][value={ids[1]}]").check()
    press(page, "Continue")
    expect_screen(page, "Clean the current version")
    page.get_by_label("Text", exact=True).fill("called.\n")
    expect(page.locator("#bytes")).to_contain_text("8 of")
    press(page, "Continue")
    expect_screen(page, "Check what will be redacted")
    page.get_by_label("Reference").fill("PRIV-3")

    page.go_back()
    expect_screen(page, "Clean the current version")
    expect(page.get_by_label("Text", exact=True)).to_have_value("called.\n")
    expect(page.locator("#bytes")).to_contain_text("8 of")
    page.go_back()
    expect_screen(page, "Redact version 1")
    expect(page.locator("[name=version]:checked")).to_have_count(3)
    page.go_forward()
    expect_screen(page, "Clean the current version")
    page.go_forward()
    expect_screen(page, "Check what will be redacted")

    expect(page.get_by_label("Reference")).to_have_value("PRIV-3")
    assert page.evaluate("JSON.stringify(history.state)") == '{"screen":2}'
    press(page, "Redact")
    expect(page.get_by_text("Redacted 3 versions")).to_be_visible()
    assert history_of(workspace, memory) == [None, None, None, "called.\n"]


def test_a_piece_is_corrected_and_what_is_left_is_finished_and_sent_to_erasure(workspace, store, page):
    write_versions(workspace, store, "/other.md", "Ask Lindqvist")
    original, _ = write_versions(workspace, store, "/a.md", "Lindqvist rang")
    workspace.delete_memory(store, original["id"])
    memory, ids = write_versions(workspace, store, "/a.md", "Lindqvist paid", "Dr Lindqvist said so")
    synced()
    page.open(url_of(memory, f"versions/{ids[1]}/redact/"))
    page.get_by_label("Text", exact=True).fill("said so")
    press(page, "Continue")
    page.get_by_text("Correct a piece").click()
    page.get_by_label("Text to look for").fill("Lindqvist")
    check_looks(page, "redact-correct")
    press(page, "Look again")
    expect(page.locator("[data-ticked]")).to_have_text("2 versions")
    press(page, "Redact")
    check_looks(page, "redact-left")
    page.locator("button[value=retry]").click()
    check_looks(page, "redact-rest")
    press(page, "Redact")
    expect(page.get_by_text("Finished.")).to_be_visible()
    assert history_of(workspace, original) == [None, None]
    press(page, "Erase it everywhere…")
    expect(page.get_by_role("textbox", name="Terms")).to_have_value("Lindqvist")
