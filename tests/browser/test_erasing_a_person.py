import re

from playwright.sync_api import expect

from tests.browser.looks import check_looks, settle
from tests.erasure.roeder import AFTER, CALLS, REQUEST, plant, store_ids
from tests.support import contents, write_versions


def fill_in(page):
    page.get_by_label("Reference").fill(REQUEST["reference"])
    page.get_by_label("Names").fill(REQUEST["names"])
    page.get_by_label("E-mail addresses").fill(REQUEST["emails"])
    page.get_by_label("Phone numbers").fill(REQUEST["phones"])
    page.get_by_label("Customer numbers").fill(REQUEST["ids"])


def test_erase_a_person_and_print_a_receipt_of_one_page(workspace, page):
    stores = plant(workspace)
    write_versions(workspace, stores.team, "/old.md", "Quince for t.roeder@example.org today.\n", "Done.\n")
    for number in range(60):
        workspace.create_session(f"Ticket {number} for C-88231" if number < 2 else "Chat", [stores.own])
    page.open("/erasures/new/")
    page.get_by_role("link", name="A person to erase").click()
    fill_in(page)
    check_looks(page, "person-new")
    page.get_by_role("button", name="Find this person").click()
    expect(page.get_by_role("heading", name="3 questions")).to_be_visible()
    page.get_by_text("Checking that this earlier version").scroll_into_view_if_needed()
    expect(page.get_by_text("Quince for")).to_be_visible()
    check_looks(page, "person-preview")

    page.get_by_role("button", name="It is theirs: delete it").click()
    expect(page.locator("#total")).to_contain_text("Deletes 1 whole store")
    settle(page)
    page.locator(".undecided", has_text="Mr Röder").get_by_role("button", name="Someone else").click()
    expect(page.get_by_role("heading", name="1 question")).to_be_visible()
    settle(page)
    page.locator(".undecided").get_by_role("button", name="It is theirs").click()
    expect(page.get_by_role("heading", name="Every question is answered")).to_be_visible()
    settle(page)
    page.get_by_label("tobi77@example.net").click()
    expect(page.locator("article", has_text="courier")).not_to_contain_text("Wrote to [erased]")
    settle(page)
    page.get_by_label("tobi77@example.net").click()
    expect(page.locator("article", has_text="courier")).to_contain_text("Wrote to [erased]")
    settle(page)
    page.get_by_text("60 sessions had their store attached").click()
    page.get_by_role("button", name="Tick all 60").click()
    expect(page.locator("#total")).to_contain_text("Deletes 60 sessions")
    settle(page)
    page.get_by_label("Delete Ticket 0").click()
    expect(page.locator("#total")).to_contain_text("Deletes 59 sessions")
    check_looks(page, "person-answered")

    page.get_by_role("button", name="Erase and verify").click()
    expect(page.get_by_text("Nothing that was found about the person remains")).to_be_visible(timeout=60_000)
    assert store_ids(workspace) == {stores.namesake, stores.team}
    changed = {"/calls.md": CALLS.replace("ORD-5521907", "[erased]"), "/old.md": "Done.\n"}
    assert contents(workspace, stores.team) == AFTER | changed
    assert [session["title"] for session in workspace.sessions()] == ["Ticket 0 for [erased]"]
    check_looks(page, "person-receipt")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1


def test_answer_an_access_request(workspace, page):
    workspace.create_memory(
        plant(workspace).own, "/home.md", "His wife has gout.\nOttoline Quill visits daily.\n"
    )
    page.open("/erasures/new/")
    page.get_by_role("link", name="An access request").click()
    fill_in(page)
    page.get_by_role("button", name="Find this person").click()
    page.locator(".undecided", has_text="Mr Röder").get_by_role("button", name="Someone else").click()
    expect(page.get_by_role("heading", name="1 question")).to_be_visible()
    check_looks(page, "access-preview")
    page.locator(".undecided").get_by_role("button", name="It is theirs").click()
    expect(page.get_by_role("heading", name="Every question is answered")).to_be_visible()
    page.get_by_role("link", name="Read the document").click()
    page.locator(".entry", has_text="courier").get_by_label("Strike out").check()
    page.get_by_label("Put back: Ottoline Quill visits daily").check()
    check_looks(page, "access-review")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the document").click()
    page.get_by_role("button", name="Close as answered").click()
    expect(page.get_by_text("Answered.")).to_be_visible()

    page.goto("about:blank")
    page.set_content(download.value.path().read_text())
    expect(page.locator("main")).to_contain_text("Has diabetes")
    expect(page.locator("main")).not_to_contain_text("courier")
    expect(page.locator("main")).to_contain_text("His wife [about another person]. Ottoline Quill visits")
    check_looks(page, "access-document")
